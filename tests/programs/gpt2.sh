#!/bin/sh
# examples/gpt2, on a tiny model. The expected numbers are from transformers: see reference/gpt2.py.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
if [ ! -x examples/gpt2/gpt2 ]; then
    echo "Skipped: examples/gpt2 needs Jansson and PCRE2."
    exit 77
fi
data=$top_srcdir/tests/reference/gpt2
model=$data/model story=$data/story.txt copy=$scratch/copy

gpt2() {
    examples/gpt2/gpt2 "$@"
}

# gives FILE ARGUMENT...
gives() {
    expected=$1
    shift
    gpt2 "$@" >"$scratch/output" && diff "$expected" "$scratch/output"
}

# has_losses FILE ARGUMENT...
has_losses() {
    expected=$1
    shift
    gpt2 "$@" >"$scratch/output" && sed -n 's/.*loss \([^,]*\).*/\1/p' "$scratch/output" | same_numbers "$expected"
}

# refuses PATTERN ARGUMENT...
refuses() {
    pattern=$1
    shift
    fails_with "$pattern" gpt2 "$@"
}

# edit FILE SCRIPT   Makes $copy a copy of the model, in which sed has changed one file.
edit() {
    rm -rf "$copy" && cp -R "$model" "$copy" && chmod -R u+w "$copy" && sed "$2" "$model/$1" >"$copy/$1"
}

check "there is a help text" prints '^Usage: gpt2' gpt2 --help

# The tokenizer
check "varied text has the ids of transformers" gives "$data/varied.ids" tokenize "$model" --file "$data/varied.txt"
{ printf '\357\273\277' && awk '{ printf "%s\r\n", $0 }' "$story"; } >"$scratch/windows"
check "a BOM and CRLF change nothing" gives "$data/story.ids" tokenize "$model" --file "$scratch/windows"
edit tokenizer.json 's/\["\([^"]*\)","\([^"]*\)"\]/"\1 \2"/g'
check "merges can be in the older form" gives "$data/varied.ids" tokenize "$copy" --file "$data/varied.txt"
text=$(printf 'the caf\303\251\t\302\255 \344\275\240<|pad|> \360\237\231\202\177')
gpt2 generate "$model" "$text" --tokens 1 >"$scratch/echoed"
check "the tokens of a text spell it again" env LC_ALL=C grep -F -e "$text" "$scratch/echoed"

# The network

# last_logits BYTES [OPTION]   The last row is at the end of the NPY file.
last_logits() {
    bytes=$1
    shift
    gpt2 score "$model" --file "$story" --logits "$scratch/logits.npy" "$@" &&
        tail -c $((bytes * $(wc -w <"$data/last.logits"))) "$scratch/logits.npy" | od -An -v -tf"$bytes" | same_numbers "$data/last.logits"
}
check "the last logits are those of transformers" last_logits 4
check "in float64 too" last_logits 8 --float64
check "the loss is that of transformers" has_losses "$data/story.loss" score "$model" --file "$story"
check "so are 40 greedy tokens" gives "$data/short.greedy" generate "$model" 'The loss' --ids
check "a long prompt is continued to the end of the context" gives "$data/story.greedy" generate "$model" --file "$story" --ids
gpt2 generate "$model" --file "$story" >/dev/null 2>"$scratch/note"
check "and a note says why it stops" grep 'at most 80 tokens' "$scratch/note"
cut -d ' ' -f 1 "$data/short.greedy" >"$scratch/first"
edit config.json "s/\"eos_token_id\": 0/\"eos_token_id\": $(cat "$scratch/first")/"
check "generation stops at the end of a text" gives "$scratch/first" generate "$copy" 'The loss' --ids
check "and does not print that token" prints '^The loss$' gpt2 generate "$copy" 'The loss'

# Sampling
for option in --top-k=1 --top-p=1e-6 --temperature=1e-6; do
    check "$option is greedy" gives "$data/short.greedy" generate "$model" 'The loss' --ids "${option%=*}" "${option#*=}"
done
gpt2 generate "$model" The --ids --top-k 50 --seed 1 >"$scratch/sample"
check "a seed repeats its sample" gives "$scratch/sample" generate "$model" The --ids --top-k 50 --seed 1
check "another seed gives another" test "$(gpt2 generate "$model" The --ids --top-k 50 --seed 2)" != "$(cat "$scratch/sample")"

# Fine-tuning
check "fine-tuning has the losses of transformers" has_losses "$data/finetune.losses" \
    finetune "$model" --file "$story" --output "$scratch/tuned" --length 16 --lr 0.01 --steps 5
check "the saved folder holds the new model" has_losses "$data/finetuned.loss" score "$scratch/tuned" --file "$story"
mkdir "$scratch/empty"
check "steps go on into the next epoch" prints '^step 5,' \
    gpt2 finetune "$model" --file "$story" --output "$scratch/empty" --length 16 --batch 3 --steps 5
edit config.json ''
check "the input is refused as the output" refuses 'is not empty' finetune "$copy" --file "$story" --output "$copy/."
check "and is not changed" diff -r "$model" "$copy"
check "a file is refused as the output" refuses 'Not a directory' finetune "$model" --file "$story" --output "$scratch/note"
check "a short text is refused" refuses 'needs 65 tokens, and it has 1\.' finetune "$model" a --output "$scratch/new"
check "so are long sequences" refuses 'at most 80' finetune "$model" --file "$story" --length 81 --output "$scratch/new"
check "and no folder is made" test ! -e "$scratch/new"
check "an output is required" refuses 'needs --output' finetune "$model" --file "$story"

# Bad text and options
check "an empty prompt is refused" refuses 'prompt is empty' generate "$model" ''
check "a long prompt is refused" refuses 'too long.* at most 80' generate "$model" --file "$data/varied.txt"
check "one token has no score" refuses 'at least 2 tokens' score "$model" a
printf 'tea\ncaf\351\n' >"$scratch/latin"
check "Latin-1 is refused" refuses 'line 2 of .*latin is not UTF-8' tokenize "$model" --file "$scratch/latin"
printf 'a\000b\000' >"$scratch/wide"
check "UTF-16 is refused" refuses 'wide is not UTF-8' tokenize "$model" --file "$scratch/wide"
check "a missing text is named" refuses 'nowhere: No such file' score "$model" --file "$scratch/nowhere"
check "a text is required" refuses 'either a text or --file' generate "$model"
check "a text needs quotes" refuses 'loss is not expected' generate "$model" The loss
check "a text can start with --" prints '^--help' gpt2 generate "$model" -- --help
check "a command is required" refuses 'command must be' "$model"
check "an option of another command is refused" refuses '--lr is not an option' generate "$model" a --lr 0.1
check "a number has its range" refuses '--top-p needs a number' generate "$model" a --top-p 2
check "a value is required" refuses '--tokens needs a value' generate "$model" a --tokens

# Bad folders
for file in config.json tokenizer.json model.safetensors; do
    edit config.json '' && rm "$copy/$file"
    check "a missing $file is named" refuses "$file.*No such file" generate "$copy" a
done
while IFS='|' read -r file script message; do
    edit "$file" "$script"
    check "$file is refused after $script" refuses "$message" generate "$copy" 'a<|pad|>'
done <<'END'
config.json|s/"gpt2"/"llama"/|model_type is "llama"
config.json|s/^{/{"activation_function": "relu",/|activation_function is "relu"
config.json|s/"n_layer": 2/"n_layer": 3/|has no transformer.h.2.ln_1.weight
config.json|s/"n_embd": 8/"n_embd": 16/|shape of transformer.wte.weight
config.json|s/"n_head": 2/"n_head": 3/|multiple of n_head
config.json|s/\(epsilon": \)[^,]*/\1null/|layer_norm_epsilon must be a number
config.json|s/"n_head": 2/"n_head": 0/|n_head must be a whole number
config.json|s/"n_head":/"n_head"/|config.json:[0-9]*: ':' expected
tokenizer.json|s/ByteLevel/Metaspace/|not a byte-level BPE
tokenizer.json|s/"merges":\[/&["no","such"],/|vocabulary has no token
tokenizer.json|s/"merges":\[/&1,/|merge 1 is not a pair
tokenizer.json|s/"id":330/"id":331/|the id 331
END
finish
