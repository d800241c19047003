// An array with a row for each channel, as ISF's audio picture: grey, with the first channel at the
// bottom. Where the picture is narrower than the array, a column is the mean of its samples.
uniform sampler2D source;
out vec4 color;

int first_sample(int column)
{
    int whole = fg_extent(source).x / fg_size().x, rest = fg_extent(source).x % fg_size().x;
    return column * whole + int(uint(column) * uint(rest) / uint(fg_size().x));
}

void main()
{
    int row = fg_size().y - 1 - fg_pos().y, start = first_sample(fg_pos().x);
    int count = max(first_sample(min(fg_pos().x + 1, fg_size().x)) - start, 1);
    float sum = 0.0;
    for (int i = 0; i < count; i++)
        sum += fg_at(source, ivec2(start + i, row)).x;
    color = vec4(vec3(sum / float(count)), 1.0);
}
