# Prints stepgrad.c, stepgrad.h or stepgrad.hpp, for -v output=c, h or hpp. amalgamate.sh runs it.
#
# A unit is one .c file with the headers that it includes. The units are read into one list of
# tokens. A header with a guard is shared: it is copied once, and its names never change. All other
# text is private to its unit. A private name gets a suffix if the name is already taken, and a
# private macro is undefined at the end of its unit.
#
# As usual in awk, the parameters after a wide gap are local variables. The main arrays are:
#   token[i]     a word, a string, a comment, white space or punctuation
#   shared[i]    whether token i is in a shared header
#   code[k]      the position in token[] of the k-th token that is C, and not a directive

BEGIN {
    TGMATH = "^(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p|b)?|pow|sqrt|cbrt|hypot|erfc?|" \
             "[lt]gamma|f(abs|dim|ma|max|min|mod)|floor|ceil|trunc|l?l?(round|rint)|nearbyint|" \
             "copysign|nextafter|remainder|remquo|frexp|ldexp|ilogb|scalbl?n)$"
    version = text_of("configure.ac")
    sub(/.*AC_INIT\(\[stepgrad\], \[/, "", version)
    sub(/\].*/, "", version)
    print "/* stepgrad " version ": automatic differentiation in C, as two files. Compile them with"
    print " *\n *     cc net.c stepgrad.c -lm\n *"
    print " * tools/amalgamate.sh made this file from the sources in lib/. Make your changes there.\n"
    print text_of("LICENSE") "*/"
    if (output != "c") {
        read_unit("lib/stepgrad." output, 1)
    } else {
        print "\n#define PACKAGE_VERSION \"" version "\""
        read_unit("tools/two_files_config.h", 1)
        read_sources("lib/local.mk")
    }
    for (unit = 1; unit <= units; unit++)
        print_unit()
}

# Reading

function text_of(path,    line, status, text) {
    while ((status = (getline line < path)) > 0)
        text = text line "\n"
    if (status < 0) {
        print "amalgamate.sh: cannot read " path | "cat >&2"
        exit 1
    }
    close(path)
    return text
}

# The folders come before the makefile's own sources, so that the core is near the top.
function read_sources(makefile,    text, words, count, i) {
    text = text_of(makefile)
    gsub(/#[^\n]*/, "", text)
    makefiles = makefiles text
    count = split(text, words)
    for (i = 2; i <= count; i++)
        if (words[i - 1] == "include")
            read_sources(words[i])
    for (i = 1; i <= count; i++)
        if (words[i] ~ /^lib\/.*\.c$/ && !(words[i] in copied))
            read_unit(words[i])
}

function read_unit(path, is_shared,    first_code, name) {
    unit = ++units
    name_of[unit] = path
    copied[path] = 1
    first[unit] = tokens + 1
    first_code = codes + 1
    read_file(path, text_of(path), is_shared, 0)
    last[unit] = tokens
    for (name in is_defined)
        if ((unit, name) in is_private_macro)
            is_defined[name] = 0
    find_declarations(first_code)
}

function banner(text) {
    for (text = "\n/* ======== " text " "; length(text) < 98;)
        text = text "="
    add(text " */\n")
}

function add(text) {
    token[++tokens] = text
}

# `conditions` counts the #if blocks that are open, apart from guards.
function read_file(path, text, is_shared, conditions,    lines, count, i, line, name, truth) {
    banner(path)
    conditions -= has_guard(text)
    count = split(text, lines, "\n") - 1
    for (i = 1; i <= count; i++) {
        line = lines[i]
        while (line ~ /\\$/)
            line = line "\n" lines[++i]
        if (line ~ /^#(define|undef) /)
            note_macro(line, is_shared, conditions)
        if (match(line, /^#include "[^"]*"/)) {
            name = substr(line, 11, RLENGTH - 11)
            add("/* #include \"" name "\" */" substr(line, RLENGTH + 1) "\n")
            if (name ~ /page\.bytes$/)
                add_page()
            else if (name ~ /source\.bytes$/)
                add_bytes(files_of("exported_sources"))
            else if (name != "config.h" && include(name, path, is_shared, conditions))
                banner(path ", continued")
        } else if (line ~ /^#include </) {
            add(line "\n")
        } else if (line !~ /^#pragma GCC system_header/ || output != "c") {
            read_line(line "\n", is_shared)
        }

        # A file of rules has several parts. Only the part that this unit asks for is copied.
        if (line ~ /^#if/)
            truth[++conditions] = truth_of(line)
        conditions -= line ~ /^#endif/
        if (line ~ /^#(if|else)/ && truth[conditions] == (line ~ /^#if/ ? "false" : "true"))
            i = skip_branch(lines, i, count)
    }
}

function truth_of(line,    words) {
    split(line, words)
    if (line !~ /^#ifn?def/ || !(words[2] in is_defined))
        return "unknown"
    return is_defined[words[2]] == (words[1] == "#ifdef") ? "true" : "false"
}

# Returns the number of the last line of the branch that starts after line i.
function skip_branch(lines, i, count,    depth) {
    add("/* This part is not needed here. */\n")
    for (; i < count && (depth || lines[i + 1] !~ /^#(el|endif)/); i++)
        depth += (lines[i + 1] ~ /^#if/) - (lines[i + 1] ~ /^#endif/)
    return i
}

# A header that is written for the type `real` is needed once in each unit, even if it has a guard.
function include(name, from, is_shared, conditions,    path, text, line) {
    path = from
    sub(/[^\/]*$/, name, path)
    if ((getline line < path) < 0)
        path = "lib/" name
    close(path)
    if (path in copied || (unit, path) in copied)
        return 0
    text = text_of(path)
    if (has_guard(text))
        is_shared = text !~ /\n[A-Za-z][A-Za-z_ ]* real /
    if (has_guard(text) && !conditions)
        copied[is_shared ? path : unit SUBSEP path] = 1
    read_file(path, text, is_shared, conditions)
    return 1
}

function has_guard(text) {
    return text ~ /(^|\n)#ifndef [A-Z0-9_]+_H(PP)?\n#define [A-Z0-9_]+_H(PP)?\n/
}

function read_line(line, is_shared,    is_directive, size, word) {
    is_directive = !in_comment && line ~ /^ *#/
    for (; line != ""; line = substr(line, size + 1)) {
        if (in_comment || substr(line, 1, 2) == "/*") {
            size = index(line, "*/")
            in_comment = !size
            size = in_comment ? length(line) : size + 1
            add(substr(line, 1, size))
            continue
        }
        match(line, /^([ \t\n]+|\/\/.*|[A-Za-z0-9_]+|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|->|##|.)/)
        size = RLENGTH
        add(word = substr(line, 1, size))
        shared[tokens] = is_shared
        if (!is_directive && word !~ /^([ \t\n]|\/\/)/)
            code[++codes] = tokens

        # Notes the two sides of a ##: the _op in id##_op, and the mul in RULE(mul, ...).
        if (word ~ /^_/ && token[tokens - 1] == "##")
            endings[is_shared ? 0 : unit] = endings[is_shared ? 0 : unit] "|" word
        if (word ~ /^[a-z]/ && token[tokens - 1] == "(" && token[tokens - 2] in pastes)
            is_pasted[unit, word] = 1
    }
}

# Finding the private names

function note_macro(line, is_shared, conditions,    words, name) {
    split(line, words)
    name = words[2]
    sub(/\(.*/, "", name)
    is_defined[name] = words[1] == "#define"
    if (conditions)
        delete is_defined[name] # only the compiler can tell
    if (words[1] == "#undef")
        delete is_shared_macro[name]
    else if (is_shared)
        is_shared_macro[name] = 1
    else if (!(name in is_shared_macro) && !is_private_macro[unit, name]++)
        undefs[unit] = undefs[unit] "#undef " name "\n"
    if (name == words[2] && words[3] == "static")
        means_static[name] = 1
    if (line ~ /##/)
        pastes[name] = 1
    if (name == words[2] && words[3] ~ /^[a-z][a-z_0-9]*$/)
        aliases[unit, name] = aliases[unit, name] " " words[3]
}

# Finds the names that are declared outside functions, and marks the members of structs.
# open[] is the stack of open brackets, and in_value is true in an initializer.
function find_declarations(k,    word, before, after, depth, open, kind, is_private, in_value,
                           is_pointer) {
    depth = 0
    for (; k <= codes; k++) {
        word = token[code[k]]
        before = token[code[k - 1]]
        after = k < codes ? token[code[k + 1]] : ""
        if (word == "{") {
            kind = before ~ /^(struct|union|enum)$/ ? before : token[code[k - 2]]
            if (kind !~ /^(struct|union|enum)$/)
                kind = in_value ? "value" : "body"
            else if (kind != before && !depth && !(before in is_shared_tag))
                declare(code[k - 1], 1)
            open[++depth] = kind
        } else if (word == "(" || word == "[") {
            open[++depth] = word
        } else if (word == "}" || word == ")" || word == "]") {
            if (open[depth--] == "body" && !depth)
                is_private = 0
        } else if (!depth && word ~ /^[=,;]$/) {
            in_value = word == "="
            is_private = is_private && word != ";"
        } else if (!depth && (word == "static" || word == "typedef" || word in means_static)) {
            is_private = 1
        } else if (before == "struct" && shared[code[k]]) {
            is_shared_tag[word] = 1
        } else if (word ~ /^[A-Za-z]/ && !(after == "(" && token[code[k + 2]] == "*")) {
            # The name in `int (*name)(void)` belongs to the level outside its parentheses.
            is_pointer = before == "*" && token[code[k - 2]] == "(" && after == ")"
            if (open[depth] == "enum" && open[1] != "body" && before ~ /^[{,]$/ && after != "(")
                declare(code[k], 1)
            else if (depth == is_pointer && !in_value && after ~ /^([()=,;[]|__attribute__)$/)
                declare(code[k], is_private)
            else if (open[depth - is_pointer] ~ /^(struct|union)$/ && after ~ /^[),;:[]$/)
                is_member[code[k]] = 1
        }
    }
}

# In `static void NAME(void)`, where NAME is a macro, what is declared is the value of the macro.
function declare(i, is_private,    name) {
    name = token[i]
    if (name in is_shared_macro || (unit, name) in is_private_macro)
        name = aliases[unit, name]
    if (is_private && !shared[i])
        private_names[unit] = private_names[unit] " " name
    else
        taken[name] = 1
}

# Printing

function print_unit(    renamed, math, i, word) {
    printf "%s", token[first[unit]]
    rename(renamed)
    math = has_tgmath ? hide_tgmath() : ""
    for (i = first[unit] + 1; i <= last[unit]; i++) {
        word = token[i]
        if (word in renamed && !shared[i] && !(i in is_member) && token[i - 1] !~ /^(\.|->)$/)
            word = renamed[word]
        if (word ~ /^#include <tgmath/) {
            word = word math
            math = ""
            has_tgmath = 1
        }
        printf "%s", word
    }
    printf "%s", undefs[unit] math
}

# Fills renamed[] with the names to replace in the text. A name that the preprocessor puts together
# with ## is not in the text, so a macro renames it instead.
function rename(renamed,    names, count, i, name, new_name, is_done) {
    count = split(private_names[unit], names)
    for (i = 1; i <= count; i++) {
        name = names[i]
        if (is_done[name]++)
            continue
        new_name = name in taken ? unused_name(name) : name
        taken[new_name] = 1
        if (new_name == name)
            continue
        if ((unit, name) in is_pasted || name ~ (".(##" endings[0] endings[unit] ")$")) {
            print "#define " name " " new_name
            undefs[unit] = undefs[unit] "#undef " name "\n"
        } else {
            renamed[name] = new_name
        }
    }
}

# Adds the name of the file, and then those of its folders, until the result is new.
function unused_name(name,    parts, i) {
    for (i = split(name_of[unit], parts, /[\/.]/) - 1; name in taken; i--)
        name = name "_" parts[i]
    return name
}

# The macros of <tgmath.h> would turn sqrt into sqrtf in a unit that has not included it. This hides
# the ones that the unit names, and returns the lines that bring them back.
function hide_tgmath(    i, is_done, restore) {
    for (i = first[unit]; i <= last[unit] && token[i] !~ /^#include <tgmath/; i++)
        if (token[i + 1] ~ /^[(),]$/ && token[i] ~ TGMATH && !is_done[token[i]]++) {
            print "#pragma push_macro(\"" token[i] "\") /* hides <tgmath.h> */\n#undef " token[i]
            restore = restore "#pragma pop_macro(\"" token[i] "\")\n"
        }
    return restore
}

# The page that sg_save_html writes, as a list of bytes. lib/debug/local.mk does the same.
function add_page(    lines, count, i, page) {
    count = split(files_of("page_frame"), lines, "\n") - 1
    for (i = 1; i <= count; i++)
        page = page (lines[i] ~ /the style/ ? files_of("page_style") : \
                     lines[i] ~ /the scripts/ ? files_of("page_scripts") : lines[i] "\n")
    add_bytes(page)
}

function add_bytes(text,    count, i, byte) {
    for (i = 1; i < 256; i++)
        byte[sprintf("%c", i)] = i
    count = length(text)
    for (i = 1; i <= count; i++)
        add(byte[substr(text, i, 1)] (i % 24 && i < count ? "," : ",\n"))
}

# The text of the files that a variable of the makefiles lists.
function files_of(variable,    paths, count, i, text) {
    match(makefiles, "\n" variable " =([^\n]*\\\\\n)*[^\n]*")
    count = split(substr(makefiles, RSTART, RLENGTH), paths)
    for (i = 3; i <= count; i++)
        if (paths[i] != "\\")
            text = text text_of(paths[i])
    return text
}
