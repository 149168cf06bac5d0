#include "diff/pair.h"

#include "base/digest.h"
#include "diff/side.h"
#include "listing/names.h"

#include <string.h>

/* Short kernels all look alike, so only longer ones are paired for being similar. */
enum { SIMILAR_LEAST_LENGTH = 48, SIMILAR_PERCENT = 85, SIMILAR_CANDIDATE_LIMIT = 64 };

typedef struct Candidate Candidate;
struct Candidate {
    const Listing *listing;
    const Kernel *kernel;
    Side *body; /* made when first needed */
    Candidate *partner;
};

typedef struct {
    Candidate *all;
    unsigned count;
} Candidates;

static const Side *body_of(Candidate *candidate)
{
    if (!candidate->body)
        candidate->body = side_new(candidate->kernel->length ? FORM_SASS : FORM_PTX,
                                   candidate->listing, candidate->kernel);
    return candidate->body;
}

static uint64_t by_symbol(Candidate *candidate)
{
    return hash_text(candidate->kernel->symbol);
}

/* Demangling drops the hashes that nvcc puts in the symbols of static and anonymous things. */
static uint64_t by_name(Candidate *candidate)
{
    return hash_text(candidate->kernel->name);
}

static uint64_t by_name_without_signature(Candidate *candidate)
{
    g_autofree char *name = name_qualified(candidate->kernel->symbol);
    return hash_text(name);
}

static uint64_t by_template(Candidate *candidate)
{
    g_autofree char *name = name_short(candidate->kernel->symbol);
    return XXH3_64bits(name, strcspn(name, "<"));
}

static uint64_t by_body(Candidate *candidate)
{
    return side_hash(body_of(candidate), true);
}

static uint64_t by_shape(Candidate *candidate)
{
    return side_hash(body_of(candidate), false);
}

static uint64_t by_overload_and_body(Candidate *candidate)
{
    return hash_combine(by_name_without_signature(candidate), by_body(candidate));
}

static void join(Candidate *a, Candidate *b)
{
    a->partner = b;
    b->partner = a;
}

static unsigned count_unpaired(const Candidates *side)
{
    unsigned count = 0;
    for (unsigned i = 0; i < side->count; i++)
        count += !side->all[i].partner;
    return count;
}

/* Key -> a queue of the unpaired candidates that have it. */
static GHashTable *group(const Candidates *side, uint64_t (*key_of)(Candidate *))
{
    GHashTable *groups =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_queue_free);
    for (Candidate *each = side->all; each < side->all + side->count; each++) {
        if (each->partner)
            continue;
        uint64_t key = key_of(each);
        GQueue *queue = g_hash_table_lookup(groups, &key);
        if (!queue) {
            uint64_t *kept = g_new(uint64_t, 1);
            *kept = key;
            g_hash_table_insert(groups, kept, queue = g_queue_new());
        }
        g_queue_push_tail(queue, each);
    }
    return groups;
}

/* With `needs_balance`, a group is paired, in order, only if it is as large on both sides. */
static void pair_by(const Candidates sides[SIDE_COUNT], uint64_t (*key_of)(Candidate *),
                    bool needs_balance)
{
    if (!count_unpaired(&sides[OLD]) || !count_unpaired(&sides[NEW]))
        return;
    g_autoptr(GHashTable) old_groups = group(&sides[OLD], key_of);
    g_autoptr(GHashTable) new_groups = group(&sides[NEW], key_of);
    GHashTableIter each;
    g_hash_table_iter_init(&each, new_groups);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        GQueue *ours = value, *theirs = g_hash_table_lookup(old_groups, key);
        if (!theirs || (needs_balance && theirs->length != ours->length))
            continue;
        while (ours->length && theirs->length)
            join(g_queue_pop_head(ours), g_queue_pop_head(theirs));
    }
}

static unsigned similarity_percent(const Side *a, const Side *b)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
    unsigned shared = 0;
    for (int32_t i = 0; i < (int32_t)a->lines->len; i++) {
        void *shape = (void *)&side_line(a, i)->shape;
        g_hash_table_insert(
            counts, shape,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, shape)) + 1));
    }
    for (int32_t i = 0; i < (int32_t)b->lines->len; i++) {
        void *shape = (void *)&side_line(b, i)->shape;
        unsigned left = GPOINTER_TO_UINT(g_hash_table_lookup(counts, shape));
        shared += left > 0;
        if (left)
            g_hash_table_insert(counts, shape, GUINT_TO_POINTER(left - 1));
    }
    return 100 * shared / MAX(MAX(a->lines->len, b->lines->len), 1);
}

static Candidate *most_similar(Candidate *wanted, const Candidates *others)
{
    Candidate *best = NULL;
    unsigned best_percent = SIMILAR_PERCENT - 1;
    for (Candidate *each = others->all; each < others->all + others->count; each++) {
        if (each->partner || each->kernel->length < SIMILAR_LEAST_LENGTH)
            continue;
        unsigned percent = similarity_percent(body_of(wanted), body_of(each));
        if (percent > best_percent) {
            best = each;
            best_percent = percent;
        }
    }
    return best;
}

/* A kernel that was renamed and edited at once. */
static void pair_similar(const Candidates sides[SIDE_COUNT])
{
    if (MAX(count_unpaired(&sides[OLD]), count_unpaired(&sides[NEW])) > SIMILAR_CANDIDATE_LIMIT)
        return;
    for (Candidate *each = sides[OLD].all; each < sides[OLD].all + sides[OLD].count; each++) {
        Candidate *other = each->partner ? NULL : most_similar(each, &sides[NEW]);
        if (other && most_similar(other, &sides[OLD]) == each)
            join(each, other);
    }
}

static Candidates candidates_of(const Listing *listing)
{
    Candidates side = {g_new0(Candidate, listing->kernels->len + 1), listing->kernels->len};
    for (unsigned i = 0; i < side.count; i++)
        side.all[i] = (Candidate){.listing = listing, .kernel = listing_kernel(listing, i)};
    return side;
}

GArray *pair_kernels(const Listing *old_listing, const Listing *new_listing)
{
    Candidates sides[SIDE_COUNT] = {candidates_of(old_listing), candidates_of(new_listing)};
    pair_by(sides, by_symbol, false);
    pair_by(sides, by_name, false);
    pair_by(sides, by_overload_and_body, false);
    pair_by(sides, by_name_without_signature, false);
    pair_by(sides, by_body, false);
    pair_by(sides, by_shape, false);
    pair_by(sides, by_template, true);
    pair_similar(sides);

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    for (int side = NEW; side >= OLD; side--) {
        for (Candidate *each = sides[side].all; each < sides[side].all + sides[side].count;
             each++) {
            Pair pair = {{each->partner ? each->partner->kernel : NULL, NULL}};
            pair.kernels[side] = each->kernel;
            if (side == NEW || !each->partner)
                g_array_append_val(pairs, pair);
            side_free(each->body);
        }
    }
    g_free(sides[OLD].all);
    g_free(sides[NEW].all);
    return pairs;
}
