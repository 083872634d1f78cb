#!/bin/sh
# Includes point one way, so each layer can be read without those above it:  includes.sh SOURCE_FOLDER
cd "$1" || exit 1

# A layer, and then the other layers that it may include. "c11" is the headers of standard C, and
# "system" is every other header from outside. "public" is lib/stepgrad.h, and "wiring" is lib/*.c.
# "hpp" is the headers for C++, and "cli" the files directly in cli/. A path allows that one header.
allowed='
base     c11 system
graph    c11 base
scalar   c11 base graph
runtime  c11 base graph scalar
array    c11 base
kernels  c11 system base graph scalar runtime array stepgrad/tensor.h
gpu      c11 system base graph scalar runtime array kernels stepgrad/tensor.h
tensor   c11 base graph scalar runtime array kernels
autodiff c11 base graph scalar runtime array kernels tensor
vectorize c11 base graph scalar runtime array kernels tensor autodiff
nn       c11 system base graph scalar runtime array kernels tensor
io       c11 system base graph scalar runtime array kernels tensor
export   c11 system base graph scalar runtime array kernels tensor nn io/writer.h
table    c11 system base runtime array kernels io
debug    c11 system base graph scalar runtime array kernels tensor autodiff io/writer.h
plot     c11 system base runtime array io/writer.h stepgrad/inspect.h
public   c11 base graph scalar runtime array tensor autodiff vectorize nn io export debug plot
hpp      system scalar tensor export public
wiring   c11 system base graph scalar runtime array kernels tensor nn io debug public
common   c11 system base public cli
course   c11 system base public common cli
learn    c11 system base public common course cli
grade    c11 system base public common course cli
data     c11 system base public common cli
explain  c11 system base public common cli scalar/rules.h
problems c11 system base public common explain cli
cli      c11 system base public common
examples c11 system public'

c11='assert ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib stdnoreturn string tgmath time wchar wctype'

# A public header belongs to the layer that defines its functions.
public_headers='linkage=base node=base graph=base value=scalar elementwise=scalar array=array tensor=tensor
    convolution=tensor custom=tensor derivatives=autodiff vectorize=vectorize nn=nn flat=nn io=io export=export inspect=debug plot=plot bounds=public dispatch=public short_names=public'

find lib cli examples -type f \( -name '*.[ch]' -o -name '*.hpp' -o -name '*.cu' -o -name '*.cuh' \) | sort |
    allowed=$allowed c11=$c11 public_headers=$public_headers awk '
    function layer_of(path,   part, parts) {
        parts = split(path, part, "/")
        if (path ~ /^lib\/stepgrad.*\.hpp$/) return "hpp"
        if (path == "lib/stepgrad.h") return "public"
        if (path ~ /^lib\/stepgrad\//) return owner[part[3]]
        if (parts == 2 || part[1] == "examples") return part[1] == "lib" ? "wiring" : part[1]
        return part[2]
    }
    # As the compiler looks: beside the file, and then in lib/. "" for a header from outside.
    function resolve(file, name,   path) {
        path = file
        sub(/[^\/]*$/, "", path)
        path = path name
        while (sub(/[^\/.]+\/\.\.\//, "", path)) continue
        return path in is_ours ? path : ("lib/" name) in is_ours ? "lib/" name : ""
    }
    function judge(file, line, name,   from, path, to) {
        from = layer_of(file)
        path = resolve(file, name)
        to = path ? layer_of(path) : name in is_standard ? "c11" : "system"
        if (file ~ /^lib\/stepgrad[.\/]*.*\.h$/ && to != "c11" && path !~ /^lib\/stepgrad\//)
            complain(file ":" line ": a public header may not include " name)
        else if (to != from && !((from, to) in may) && !((from, substr(path, 5)) in may))
            complain(file ":" line ": " from " may not include " name " (" to ")")
    }
    function complain(text) { print text; faults++ }
    BEGIN {
        for (row = split(ENVIRON["allowed"], rows, "\n"); row > 1; row--)
            for (i = split(rows[row], word, " "); i > 1; i--) may[word[1], word[i]] = is_layer[word[1]] = 1
        for (i = split(ENVIRON["c11"], word, " "); i; i--) is_standard[word[i] ".h"] = 1
        is_standard["sanitizer/asan_interface.h"] = 1 # only in a build that has the sanitizer
        for (i = split(ENVIRON["public_headers"], word, "[ =\n]+"); i; i -= 2) owner[word[i - 1] ".h"] = word[i]
    }
    { files[NR] = $0; is_ours[$0] = 1 }
    END {
        for (f = 1; f <= NR; f++) {
            if (!(layer_of(files[f]) in is_layer)) complain(files[f] ": .ci/includes.sh knows no layer for it")
            for (line = 1; (getline text <files[f]) > 0; line++)
                if (text ~ /^ *# *include/ && split(text, part, "[\"<>]") >= 3) {
                    judge(files[f], line, part[2])
                    includes++
                }
            close(files[f])
        }
        print includes " includes, of which " faults + 0 " point the wrong way"
        exit faults || !includes
    }'
