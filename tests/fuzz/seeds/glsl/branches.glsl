uniform mat3 m = mat3(mat2(1, -2u, float(int(2.7)), true));
struct P { int v[2]; mat2 m; } g[2];
out int o;
int f(int n, out P p);
void main()
{
    const int N = 2;
    int x = fg_pos().x, a[N], b[] = int[](1, 2);
    for (struct { int i; } s; x < 9; x++) {
        switch (x) {
        case 0: float t; switch (o) { default: continue; }
        case N > 1 ? 1 : 2: t++; break;
        }
        g[x].v[o] += f(x, g[o]);
        do { if (x > 3) break; else if (o > 2) return; else (a)[x]++; } while (o++ < 3);
    }
    o = x == 0 ? 1 : (x == 1 ? 2 : x == 2 ? (o, 3) : x == 3 ? 4 : 5);
}
int f(int n, out P p) { while (bool b = n > 0) discard; return n; }
