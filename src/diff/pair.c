#include "diff/pair.h"

#include "base/digest.h"
#include "listing/names/names.h"

/* Short kernels all look alike, so only longer ones are paired for being similar. */
enum { SIMILAR_LEAST_LENGTH = 48, SIMILAR_PERCENT = 85, SIMILAR_CANDIDATE_LIMIT = 64 };

typedef struct Candidate {
    const Listing *listing;
    const Kernel *kernel;
    Side *body;   /* made when first needed */
    uint64_t key; /* in the grouping at hand */
    struct Candidate *partner;
} Candidate;

static const Side *body_of(Candidate *candidate)
{
    if (!candidate->body)
        candidate->body = side_new(candidate->kernel->length ? FORM_SASS : FORM_PTX,
                                   candidate->listing, candidate->kernel);
    return candidate->body;
}

static uint64_t by_symbol(Candidate *candidate)
{
    return hash_text(candidate->kernel->key);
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
    g_autofree char *name = name_identifier(candidate->kernel->symbol);
    return hash_text(name);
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

static unsigned count_unpaired(const GArray *side)
{
    unsigned count = 0;
    FOR_EACH_VALUE(const Candidate, each, side)
        count += !each->partner;
    return count;
}

/* Key -> a queue of the unpaired candidates that have it. */
static GHashTable *group(const GArray *side, uint64_t (*key_of)(Candidate *))
{
    GHashTable *groups =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    FOR_EACH_VALUE(Candidate, each, side) {
        if (each->partner)
            continue;
        each->key = key_of(each);
        if (!g_hash_table_contains(groups, &each->key))
            g_hash_table_insert(groups, &each->key, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(groups, &each->key), each);
    }
    return groups;
}

/* With `needs_balance`, a group is paired, in order, only if it is as large on both sides. */
static void pair_by(GArray *const sides[SIDE_COUNT], uint64_t (*key_of)(Candidate *),
                    bool needs_balance)
{
    if (!count_unpaired(sides[OLD]) || !count_unpaired(sides[NEW]))
        return;
    g_autoptr(GHashTable) old_groups = group(sides[OLD], key_of);
    g_autoptr(GHashTable) new_groups = group(sides[NEW], key_of);
    FOR_EACH_VALUE(Candidate, each, sides[NEW]) {
        GQueue *theirs = each->partner ? NULL : g_hash_table_lookup(old_groups, &each->key);
        GQueue *ours = g_hash_table_lookup(new_groups, &each->key);
        if (theirs && theirs->length && (!needs_balance || theirs->length == ours->length))
            join(g_queue_pop_head(ours), g_queue_pop_head(theirs));
    }
}

static unsigned similarity_percent(const Side *a, const Side *b)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
    unsigned shared = 0;
    FOR_EACH_VALUE(Line, line, a->lines) {
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, &line->shape));
        g_hash_table_insert(counts, &line->shape, GUINT_TO_POINTER(count + 1));
    }
    FOR_EACH_VALUE(Line, line, b->lines) {
        unsigned left = GPOINTER_TO_UINT(g_hash_table_lookup(counts, &line->shape));
        shared += left > 0;
        g_hash_table_insert(counts, &line->shape, GUINT_TO_POINTER(left - (left > 0)));
    }
    return 100 * shared / MAX(MAX(a->lines->len, b->lines->len), 1);
}

static Candidate *most_similar(Candidate *wanted, const GArray *others)
{
    Candidate *best = NULL;
    unsigned best_percent = SIMILAR_PERCENT - 1;
    FOR_EACH_VALUE(Candidate, each, others) {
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
static void pair_similar(GArray *const sides[SIDE_COUNT])
{
    if (MAX(count_unpaired(sides[OLD]), count_unpaired(sides[NEW])) > SIMILAR_CANDIDATE_LIMIT)
        return;
    FOR_EACH_VALUE(Candidate, each, sides[OLD]) {
        Candidate *other = each->partner ? NULL : most_similar(each, sides[NEW]);
        if (other && most_similar(other, sides[OLD]) == each)
            join(each, other);
    }
}

void pair_kernels(Diff *diff)
{
    GArray *sides[SIDE_COUNT];
    for (int side = OLD; side <= NEW; side++) {
        const Listing *listing = diff->listings[side];
        sides[side] = g_array_new(FALSE, FALSE, sizeof(Candidate));
        FOR_EACH(const Kernel, kernel, listing->kernels)
            g_array_append_vals(sides[side], &(Candidate){.listing = listing, .kernel = kernel}, 1);
    }
    pair_by(sides, by_symbol, false);
    pair_by(sides, by_name, false);
    pair_by(sides, by_overload_and_body, false);
    pair_by(sides, by_name_without_signature, false);
    pair_by(sides, by_body, false);
    pair_by(sides, by_shape, false);
    pair_by(sides, by_template, true);
    pair_similar(sides);

    for (int side = NEW; side >= OLD; side--) {
        FOR_EACH_VALUE(Candidate, each, sides[side]) {
            side_free(each->body);
            if (side == OLD && each->partner)
                continue;
            KernelDiff *pair = g_new(KernelDiff, 1);
            *pair = (KernelDiff){.listings = {diff->listings[OLD], diff->listings[NEW]}};
            pair->kernels[OLD] = each->partner ? each->partner->kernel : NULL;
            pair->kernels[side] = each->kernel;
            g_ptr_array_add(diff->kernels, pair);
        }
        g_array_unref(sides[side]);
    }
}
