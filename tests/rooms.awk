# Holds the shape of the source. Run it from the top, on every .c and .h file of src/ and ui/.
BEGIN {
    # A room includes only itself and those before it. Its subfolders are part of it.
    count = split("src/base src/git src/toolchain src/settings src/listing src/pipeline " \
        "src/analysis src/diff src/compare src/run src/report src/batch src/sweep " \
        "ui/model ui/term ui/viewer ui/widget ui/help ui/setup ui/diff ui/project ui/log ui/run ui/code ui/sweep ui " \
        "src/cli src", rooms, " ")
    for (i = 1; i <= count; i++)
        rank[rooms[i]] = i
    CIRCLE_LIMIT = 3
    FOLDER_LIMIT = 20
}

function complain(message) {
    print message
    failed = 1
}

function room_of(path,    parts) {
    return split(path, parts, "/") > 2 ? parts[1] "/" parts[2] : parts[1]
}

function module_of(path) {
    sub(/\.[ch]$/, "", path)
    return path
}

function note_reachable(from, module,    used, count, i) {
    count = split(uses[module], used, " ")
    for (i = 1; i <= count; i++) {
        if (!((from, used[i]) in reaches)) {
            reaches[from, used[i]] = 1
            note_reachable(from, used[i])
        }
    }
}

FNR == 1 {
    module = module_of(FILENAME)
    room = room_of(FILENAME)
    folder = FILENAME
    sub(/\/[^\/]*$/, "", folder)
    if (!(module in modules) && ++sizes[folder] == FOLDER_LIMIT + 1)
        complain(folder ": more than " FOLDER_LIMIT " modules")
    modules[module] = 1
    if (!(room in rank))
        complain(FILENAME ": its folder has no place among the rooms")
    if (FILENAME ~ /\.h$/ && !/^\/\* /)
        complain(FILENAME ": no opening line says what it is for")
}

/^#include <n?curses/ && room != "ui/term" {
    complain(FILENAME ": only ui/term may use curses")
}

/^#include ".*\// {
    split($0, quoted, "\"")
    header = quoted[2] ~ /^ui\// ? quoted[2] : "src/" quoted[2]
    uses[module] = uses[module] " " module_of(header)
    if (rank[room_of(header)] > rank[room] || (header ~ /^ui\// && room ~ /^src\//))
        complain(FILENAME ":" FNR ": " room " may not use " room_of(header))
}

END {
    for (module in modules)
        note_reachable(module, module)
    for (module in modules) {
        circle = ""
        size = 0
        for (other in modules) {
            if (((module, other) in reaches) && ((other, module) in reaches)) {
                circle = circle " " other
                size++
            }
        }
        if (size > CIRCLE_LIMIT && !(circle in told)) {
            told[circle] = 1
            complain("these include each other:" circle)
        }
    }
    exit failed
}
