// One level of a fold. The user's text follows this file, and defines map() and combine().
//
// FG_VALUE, FG_RESULT   what they take and give
// FG_SAMPLER            the sampler for this level's input
// FG_FIRST              1 where that is the array itself

uniform FG_SAMPLER fg_fold_source;
uniform ivec2 fg_fold_fan;

out FG_RESULT fg_fold_result;

FG_RESULT map(FG_VALUE value, ivec2 position);
FG_RESULT combine(FG_RESULT a, FG_RESULT b);

FG_RESULT fg_fold_term(ivec2 position)
{
#if FG_FIRST
    return map(FG_VALUE(fg_at(fg_fold_source, position)), position);
#else
    return FG_RESULT(fg_at(fg_fold_source, position));
#endif
}

void main()
{
    ivec2 start = fg_pos() * fg_fold_fan;
    // Drivers also run fragments just past the target's edge, where nothing is left.
    ivec2 block = clamp(fg_extent(fg_fold_source) - start, ivec2(1), fg_fold_fan);
    FG_RESULT result = fg_fold_term(start);
    ivec2 place = start;
    for (int i = 1; i < block.x * block.y; i++) {
        place = place.x + 1 < start.x + block.x ? place + ivec2(1, 0) : ivec2(start.x, place.y + 1);
        result = combine(result, fg_fold_term(place));
    }
    fg_fold_result = result;
}
