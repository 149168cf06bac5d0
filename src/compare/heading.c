#include "compare/heading.h"

#include "base/words.h"
#include "pipeline/architectures.h"

GPtrArray *heading_unseen(DiffTarget *const sides[SIDE_COUNT])
{
    GPtrArray *unseen = words_new();
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || sides[side]->error)
            continue;
        g_autoptr(GPtrArray) others = architectures_others(sides[side]->build->recipe);
        for (unsigned i = 0; i < others->len; i++)
            words_add_once(unseen, others->pdata[i]);
    }
    return unseen;
}
