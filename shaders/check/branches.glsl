/* The three kinds of code that some drivers get wrong. */
#define ONE(k) if (n == (k)) return (k) * (k) + 1;
#define FIVE(k) ONE(k) ONE(k + 1) ONE(k + 2) ONE(k + 3) ONE(k + 4)
#define TWENTY(k) FIVE(k) FIVE(k + 5) FIVE(k + 10) FIVE(k + 15)
out ivec3 found;

int table(int n)
{
    TWENTY(0) TWENTY(20) TWENTY(40) TWENTY(60) TWENTY(80)
    return -1;
}

/* 0 + 1 + 2 + 3, less one term where n is even. */
int skipping(int n)
{
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        switch (n % 2) {
        case 0:
            switch (i - n / 2 % 4) {
            case 0:
                continue;
            }
            break;
        }
        sum += i;
    }
    return sum;
}

int stored(int n)
{
    int slots[4] = int[4](0, 1, 2, 3);
    slots[n % 4] = n;
    return slots[2];
}

void main()
{
    int n = fg_pos().x;
    found = ivec3(table(n), skipping(n), stored(n));
}
