#!/bin/sh
# Tests the pages of sg_save_html in headless Chromium:  page.sh BUILD_FOLDER SOURCE_FOLDER
build=$1 root=$2
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"

# Adds the test script to a copy of the page. The script writes its result into the document.
works() {
    sed '/^<\/body>/,$d' "$scratch/$1.html" >"$scratch/tried.html"
    { echo "<script>const scenario = '$1';" && cat "$root/tests/page/scenarios.js" && echo '</script>'; } >>"$scratch/tried.html"
    timeout 120 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$scratch/profile" \
        --window-size=1280,800 --dump-dom "file://$scratch/tried.html" 2>/dev/null |
        grep -o 'data-verdict="[^"]*"' | tee "$scratch/verdict"
    grep -q '"passed"' "$scratch/verdict"
}

is_self_contained() {
    [ -s "$scratch/scalars.html" ] && ! grep -E 'src=|href=|@import|fetch\(|url\([^#]' "$scratch/scalars.html"
}

labels_survive_graphviz() {
    dot -Tsvg "$scratch/labels.dot" >"$scratch/drawn.svg" && xmllint --noout "$scratch/drawn.svg" &&
        xmllint --xpath 'string(/)' "$scratch/drawn.svg" | grep -F '</script><img src=x> "\N" &lt;\x0aθ'
}

labels_survive_in_a_plot() {
    xmllint --xpath 'string(/)' "$scratch/labels.svg" | grep -F '</script><img src=x> "\N" &lt;\x0aθ'
}

check "the pages are written" "$build/tests/page/write_pages" "$scratch"
for scenario in scalars tensors wordy labels large table; do
    check "the page of $scenario works" works $scenario
done
check "a page needs nothing else" is_self_contained
check "labels survive Graphviz" labels_survive_graphviz
check "labels survive in a plot" labels_survive_in_a_plot
finish
