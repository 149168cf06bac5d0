# shellcheck shell=bash
# bash completion for cupane. Subcommands and options come from its --help.

_cupane() {
    local program=$1 current=$2 previous=$3 choices='' before=" ${COMP_WORDS[*]:1:COMP_CWORD-1} "
    COMPREPLY=()
    # "--arch=" is two words to bash.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current != = ]] || current=
    [[ $before != *' -- '* ]] || return 0
    case $previous in
    --arch | --old-arch) choices=$(nvcc --list-gpu-code 2>/dev/null) ;;
    --theme) choices='dark light colour-blind mono' ;;
    --tool) choices='memcheck racecheck initcheck synccheck' ;;
    --diff | diff | log) choices=$(git for-each-ref --format='%(refname:short)' 2>/dev/null) ;;
    -*) ;;
    *) ((COMP_CWORD > 1)) || choices=$("$program" --help | sed -n 's/^  cupane \([a-z][a-z]*\) .*/\1/p') ;;
    esac
    [[ $current != -* ]] || choices=$("$program" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    # Not compgen -W, which would expand what it finds in the name of a branch.
    local choice files=()
    while read -r choice; do
        [[ -z $choice || $choice != "$current"* ]] || COMPREPLY+=("$choice")
    done <<<"${choices// /$'\n'}"
    if [[ $current != -* && $previous != -* ]]; then
        mapfile -t files < <(compgen -f -- "$current")
        COMPREPLY+=("${files[@]}")
    fi
}

complete -o default -o filenames -F _cupane cupane
