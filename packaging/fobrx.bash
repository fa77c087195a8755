# shellcheck shell=bash
# Bash completion for fobrx. Commands, options and their choices come from the program's --help.

_fobrx_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# Prints the choices in an option's help, such as "text (default), json or csv" or "IQ: cu8, cs8".
_fobrx_choices() {
    sed -E 's/\([^)]*\)//g; s/(^|;)[^:;,]*:/ /g; s/,|\bor\b/ /g' <<<"$1"
}

_fobrx() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 help entry
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')
        _fobrx_offer "$help --help --version" "$word"
        return
    fi

    # Bash splits --coding=pwm into three words.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $word == = ]]; then
        word=
    fi

    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    # The previous option's entry from the name of its value on, if it takes one.
    if [[ $previous =~ ^--?[A-Za-z][a-z-]*$ ]]; then
        entry=$(awk -v option="$previous" '
            found && /^        / { print; next }
            found { exit }
            $1 == option "," || $1 == option || ($1 ~ /^-.,$/ && $2 == option) {
                found = sub(/^ +(-., )?--[a-z-]+ /, "") && /^[^ ]/
                if (found) print
            }' <<<"$help")
    fi

    case ${entry%% *} in
    '')
        if [[ $word == -* || ! ${help%%$'\n'*} =~ FILE|OUT ]]; then
            _fobrx_offer "$(sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' <<<"$help")" "$word"
        else
            compopt -o default 2>/dev/null
        fi
        ;;
    FILE* | PATH) compopt -o default 2>/dev/null ;;
    DIR) compopt -o dirnames 2>/dev/null ;;
    FORMAT | STYLE | NAME)
        if [[ $entry == *' or '* || $entry == *,* ]]; then
            _fobrx_offer "$(_fobrx_choices "${entry#* }")" "$word"
        fi
        ;;
    esac
}

complete -F _fobrx fobrx
