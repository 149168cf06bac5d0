#include "pipeline/shortcut/shortcuts.h"

#include "base/words.h"
#include "toolchain/command.h"

static const Shortcut *const all[] = {&shortcut_warm_compiler, &shortcut_warm_disassembler,
                                      &shortcut_comment_preview};

struct Shortcuts {
    bool looks_ahead, is_off;
    GMutex lock;
    void *states[G_N_ELEMENTS(all)];
    Plan *plan;
    char *plan_key;
};

Shortcuts *shortcuts_new(bool looks_ahead)
{
    Shortcuts *shortcuts = g_atomic_rc_box_new0(Shortcuts);
    *shortcuts = (Shortcuts){.looks_ahead = looks_ahead, .is_off = g_getenv("CUPANE_NO_SHORTCUTS")};
    g_mutex_init(&shortcuts->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        shortcuts->states[i] = g_malloc0(all[i]->state_size);
    return shortcuts;
}

Shortcuts *shortcuts_ref(Shortcuts *shortcuts)
{
    return shortcuts ? g_atomic_rc_box_acquire(shortcuts) : NULL;
}

static void shortcuts_clear(void *pointer)
{
    Shortcuts *shortcuts = pointer;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        all[i]->clear(shortcuts->states[i]);
        g_free(shortcuts->states[i]);
    }
    plan_unref(shortcuts->plan);
    g_free(shortcuts->plan_key);
    g_mutex_clear(&shortcuts->lock);
}

void shortcuts_unref(Shortcuts *shortcuts)
{
    if (shortcuts)
        g_atomic_rc_box_release_full(shortcuts, shortcuts_clear);
}

static char *plan_key(const Recipe *recipe, const Plan *plan)
{
    g_autoptr(Digest) digest = digest_new();
    recipe_digest(recipe, digest);
    plan_digest(plan, digest);
    return digest_hex(digest);
}

Plan *shortcuts_plan(Shortcuts *shortcuts, const Recipe *recipe, GCancellable *cancel,
                     GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    g_autofree char *key =
        shortcuts->plan && !shortcuts->is_off ? plan_key(recipe, shortcuts->plan) : NULL;
    if (!key || !g_str_equal(key, shortcuts->plan_key)) {
        plan_unref(shortcuts->plan);
        shortcuts->plan = plan_new(recipe, false, cancel, error);
        g_free(shortcuts->plan_key);
        shortcuts->plan_key = shortcuts->plan ? plan_key(recipe, shortcuts->plan) : NULL;
    }
    return plan_ref(shortcuts->plan);
}

void shortcuts_begin(Shortcuts *shortcuts, const Recipe *recipe)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all) && !shortcuts->is_off; i++)
        if (all[i]->begin)
            all[i]->begin(shortcuts->states[i], recipe);
}

Listing *shortcuts_preview_comments(Shortcuts *shortcuts, const Recipe *recipe)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    Listing *listing = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(all) && !listing; i++)
        listing = all[i]->glance ? all[i]->glance(shortcuts->states[i], recipe) : NULL;
    return listing;
}

bool shortcuts_take(Shortcuts *shortcuts, Stage stage, Work *work)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all) && !shortcuts->is_off; i++) {
        if (all[i]->stage == stage && !g_cancellable_is_cancelled(work->job->cancel) &&
            all[i]->take(shortcuts->states[i], work)) {
            work->shortcuts_taken |= 1U << i;
            return true;
        }
    }
    return false;
}

void shortcuts_remember(Shortcuts *shortcuts, const Work *work)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all) && shortcuts->looks_ahead && !shortcuts->is_off; i++)
        if (all[i]->remember)
            all[i]->remember(shortcuts->states[i], work);
}

void shortcuts_prepare(Shortcuts *shortcuts, const Work *work)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&shortcuts->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all) && shortcuts->looks_ahead && !shortcuts->is_off; i++)
        if (all[i]->prepare && !g_cancellable_is_cancelled(work->job->cancel))
            all[i]->prepare(shortcuts->states[i], work);
}

char *shortcuts_describe(unsigned taken)
{
    g_autoptr(GPtrArray) names = words_new();
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (taken & 1U << i)
            words_add(names, all[i]->name);
    if (taken & TAKEN_WITH_FORECAST)
        words_add(names, "a forecast that the preprocessor confirmed");
    return words_join(names, ", ");
}
