# Turns one command's --help into a section of the manual page.

function escaped(text,    result, i, character) {
    result = ""
    for (i = 1; i <= length(text); i++) {
        character = substr(text, i, 1)
        if (character == "\\") character = "\\e"
        else if (character == "-") character = "\\-"
        else if (character == "'") character = "\\(aq"
        result = result character
    }
    return "\\&" result
}

function trimmed(text) {
    sub(/^ +/, "", text)
    return text
}

function end_example() {
    if (in_example) print ".EE"
    in_example = 0
}

/^Usage: / {
    print ".SH FOBRX " toupper($3)
    print "\\fB" escaped(substr($0, length("Usage: ") + 1)) "\\fR"
    next
}

/^$/ {
    end_example()
    in_option = 0
    new_paragraph = 1
    next
}

new_paragraph && /^[A-Z][^.]*:$/ {
    print ".SS " escaped(substr($0, 1, length($0) - 1))
    new_paragraph = 0
    next
}

# An option, then two spaces or more, then its help.
/^  (-[A-Za-z], |    )--[a-z]/ {
    end_example()
    line = trimmed($0)
    split_at = index(line "  ", "  ")
    print ".TP"
    print "\\fB" escaped(substr(line, 1, split_at - 1)) "\\fR"
    print escaped(trimmed(substr(line, split_at)))
    in_option = 1
    new_paragraph = 0
    next
}

{
    if (new_paragraph) print ".PP"
    new_paragraph = 0
    if (in_option && $1 ~ /^[A-Z]/) print ".br"
    if (in_option || $0 !~ /^ /) {
        end_example()
        print escaped(trimmed($0))
    } else {
        if (!in_example) print ".EX"
        in_example = 1
        print escaped($0)
    }
}

END { end_example() }
