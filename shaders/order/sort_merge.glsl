// Merges sorted runs in pairs: the earlier run's place gets the lower half. A fragment finds by
// bisection how many items of each run come before its share, and merges from there.
//
// GROUP      the share of a fragment
// SCATTERS   1 where the share is a uniform instead, and may be long
// SAME_ROW   1 where both runs lie in one row, so that one fetch serves either
#include <fragma/order/items.glsl>

uniform usampler2D own;
uniform usampler2D other; // The same items.
#pragma fragma border(own, none)
#pragma fragma border(other, none)
uniform int width, run, line_rows;
uniform ivec2 partner; // What an exclusive or turns a run's place in its line into its partner's.

#if SCATTERS
uniform int share;
out uvec4 merged;
void fg_store_0(ivec2 cell, uvec4 value);
#else
const int share = GROUP;
out uvec4 merged[GROUP];
#endif

ivec2 own_start, other_start, lengths, taken;
uvec4 own_head, other_head;

uvec4 own_item(int i)
{
    uvec4 item = fg_at(own, own_start + ivec2(clamp(i, 0, lengths.x - 1), 0));
    return i < lengths.x ? item : AFTER_ALL;
}

uvec4 other_item(int i)
{
    uvec4 item = fg_at(other, other_start + ivec2(max(min(i, lengths.y - 1), 0), 0));
    return i < lengths.y ? item : AFTER_ALL;
}

uvec4 take_next()
{
    bool from_own = item_less(own_head, other_head);
    uvec4 item = from_own ? own_head : other_head;
    taken += from_own ? ivec2(1, 0) : ivec2(0, 1);
#if SAME_ROW
    ivec2 run_at = from_own ? ivec2(own_start.x, lengths.x) : ivec2(other_start.x, lengths.y);
    int i = from_own ? taken.x : taken.y;
    uvec4 next = fg_at(own, ivec2(run_at.x + (i < run_at.y ? i : 0), own_start.y));
    next = i < run_at.y ? next : AFTER_ALL;
    own_head = from_own ? next : own_head;
    other_head = from_own ? other_head : next;
#else
    own_head = own_item(taken.x);
    other_head = other_item(taken.y);
#endif
    return item;
}

// Sets the starts and the lengths, and gives how many items of the pair come before `first`.
int find_runs(ivec2 first)
{
    int row = fg_divide(first.y, line_rows).y;
    ivec2 place = ivec2(first.x & -run, row), partners = place ^ partner;
    bool exists = partners.x < width && partners.y < line_rows;
    own_start = ivec2(place.x, first.y);
    other_start = exists ? own_start + partners - place : own_start;
    lengths = min(width - ivec2(place.x, partners.x), run) * ivec2(1, exists);
    return first.x - place.x + run * int(partners.x < place.x || partners.y < place.y);
}

void main()
{
    ivec2 first = fg_pos() * ivec2(share, 1);
    int before = find_runs(first);
    int low = max(before - lengths.y, 0), high = min(before, lengths.x);
    while (low < high) {
        int middle = low + (high - low >> 1);
        bool more = item_less(own_item(middle), other_item(before - 1 - middle));
        low = more ? middle + 1 : low;
        high = more ? high : middle;
    }
    taken = ivec2(low, before - low);
    own_head = own_item(taken.x);
    other_head = other_item(taken.y);
#if SCATTERS
    for (int x = first.x, end = min(first.x + share, width); x < end; x++)
        fg_store_0(ivec2(x, first.y), take_next());
    merged = uvec4(0u);
#else
    FG_UNROLL(i, GROUP, merged[i] = take_next())
#endif
}
