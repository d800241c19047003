// Brings a shader's last buffer to the size of the run.
uniform sampler2D source;
#pragma fragma filter(source, linear)
out vec4 color;

void main()
{
    bool is_same_size = fg_size() == fg_extent(source);
    vec2 where_in_buffer = fg_coordinate().xy;
    color = is_same_size ? fg_at(source, fg_pos()) : fg_sample(source, where_in_buffer);
}
