// Brings a shader's last buffer to the size of the run.
uniform sampler2D source;
#pragma fragma filter(source, linear)
out vec4 color;

void main()
{
    color = fg_extent(source) == fg_size() ? fg_at(source, fg_pos())
                                           : fg_sample(source, fg_coordinate().xy);
}
