// Nothing but arithmetic, by which the pass styles of a device are compared.

uniform int rounds;

out vec4 result;

void main()
{
    result = vec4(fg_pos(), fg_size()) / 4096.0;
    for (int i = 0; i < rounds; i++) {
        result = result * result.yzwx - 0.5;
        result = result * result.zwxy + 0.25;
    }
}
