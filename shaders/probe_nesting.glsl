// Branches that nest 128 deep. Element x enters x of them, and gives x + 1000 if the driver follows.
// Each level has work on both sides and the innermost a loop, so that no optimiser can merge them.
out int entered;

#define NEST_1(inner) if (left > 0) { left--; entered++; inner } else { entered += 1000; }
#define NEST_4(inner) NEST_1(NEST_1(NEST_1(NEST_1(inner))))
#define NEST_16(inner) NEST_4(NEST_4(NEST_4(NEST_4(inner))))
#define NEST_64(inner) NEST_16(NEST_16(NEST_16(NEST_16(inner))))

void main()
{
    int left = fg_pos().x;
    NEST_64(NEST_64(for (; left < fg_held_zero; left++) entered *= 3;))
}
