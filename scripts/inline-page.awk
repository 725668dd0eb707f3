# Makes a page self-contained, by putting its stylesheets and modules in place of the tags that
# name them. Each module keeps a scope of its own, and its text.
#
# It understands `import { a, b } from "./path.js";` and `export` before a function, class or
# const. Paths may go down into a folder and up again.
#
# usage: awk -v folder=FOLDER -f scripts/inline-page.awk PAGE

function fail(message) {
    print "inline-page: " message | "cat >&2"
    exit 1
}

function quoted_after(word, text) {
    sub(".*" word "\"", "", text)
    sub(/".*/, "", text)
    return text
}

function next_line(name,    status) {
    status = (getline line < (folder "/" name))
    if (status < 0)
        fail("cannot read " folder "/" name)
    if (status > 0 && tolower(line) ~ /<\/script|<\/style|<!--/)
        fail(name ": this would end the element early: " line)
    return status
}

function resolve(importer, path) {
    sub(/[^\/]*$/, "", importer)
    path = importer path
    gsub(/\/\.\//, "/", path)
    sub(/^\.\//, "", path)
    sub(/[^\/]+\/\.\.\//, "", path)
    return path
}

# Prints a module after those that it imports.
function print_module(name,    text, exported, statement, needed, words) {
    if (state[name] == "open")
        fail(name " imports itself, through others")
    if (state[name] == "done")
        return
    state[name] = "open"
    while (next_line(name)) {
        statement = line
        if (statement ~ /^import /) {
            while (statement !~ /;$/ && next_line(name))
                statement = statement "\n" line
            if (statement !~ /^import [{]/ || statement ~ / as /)
                fail(name ": only plain named imports are understood: " statement)
            needed = resolve(name, quoted_after("from ", statement))
            print_module(needed)
            sub(/^import/, "const", statement)
            sub(/from ".*/, "= modules[\"" needed "\"];", statement)
        } else if (sub(/^export /, "", statement)) {
            split(statement, words, /[ (*]+/)
            if (words[1] !~ /^(async|function|class|const)$/)
                fail(name ": only a function, class or const may be exported: " statement)
            exported = exported " " words[words[1] == "async" ? 3 : 2] ","
        }
        text = text statement "\n"
    }
    close(folder "/" name)
    state[name] = "done"
    printf "modules[\"%s\"] = await (async () => {\n%sreturn {%s };\n})();\n\n", name, text, exported
}

/<link rel="stylesheet" href=/ {
    sheet = quoted_after("href=", $0)
    print "<style>"
    while (next_line(sheet))
        print line
    print "</style>"
    next
}

/<script type="module" src=/ {
    print "<script type=\"module\">\nconst modules = {};\n"
    print_module(quoted_after("src=", $0))
    print "</script>"
    next
}

{ print }
