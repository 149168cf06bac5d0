#include "ui/viewer/editor.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

void editor_open(Viewer *viewer, const char *path, const Text *shown, unsigned line)
{
    const char *editor = "vi";
    for (const char *const *name = WORDS("EDITOR", "VISUAL"); *name; name++)
        if (g_getenv(*name) && *g_getenv(*name))
            editor = g_getenv(*name);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, &error);
    g_auto(GStrv) command = content ? words_parse(editor, &error) : NULL;
    if (!command || !*command) {
        viewer_say(viewer, "%s", error ? error->message : "$VISUAL or $EDITOR is blank");
        return;
    }
    g_autoptr(Text) saved = text_new(content);
    line = align_line(shown, saved, line);

    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, command);
    const char *program = path_name(command[0]);
    if (word_in(program, WORDS("code", "codium", "cursor")))
        words_add(words, "--goto");
    if (word_in(program, WORDS("code", "codium", "cursor", "hx", "subl", "zed"))) {
        words_add_printf(words, "%s:%u", path, line);
    } else {
        words_add_printf(words, "+%u", line);
        words_add(words, path);
    }
    g_auto(GStrv) argv = words_to_strv(words);
    viewer_hand_over(viewer, argv, (HandOver){0});
}
