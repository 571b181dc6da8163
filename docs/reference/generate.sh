#!/usr/bin/env bash
# Usage: docs/reference/generate.sh [BIN_DIR]
#
# Writes cli.md and settings.md beside itself, from the --help of the programs in BIN_DIR, by
# default build/bin. To change a page, change the help, build, and run this.
# shellcheck disable=SC2016  # Markdown's backticks, and awk's fields.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
# A service's help would show the value of any variable that is set.
unset "${!SERIN_@}"

here=$(dirname "$0")
bin=${1:-$here/../../build/bin}

# text() escapes what Markdown would take for markup. code() and text() are both safe in a table.
markdown='
  function code(s) { gsub(/\|/, "\\\\&", s); return "`" s "`" }
  function text(s,   parts, n, i, out) {
    n = split(s, parts, "`")
    for (i = 1; i <= n; i++) {
      if (i % 2) gsub(/[*<$|]/, "\\\\&", parts[i])
      out = out (i % 2 ? parts[i] : code(parts[i]))
    }
    return out
  }'

# The section of the command whose words are the arguments, and then those of its subcommands.
command_sections() {
  local help names name
  help=$("$bin/serin" "$@" --help)
  awk -v path="serin${*:+ $*}" -v depth=$# "$markdown"'
    NR == 1 { if (depth) print "\n" (depth == 1 ? "## " : "### ") path; print "\n" text($0); next }
    sub(/^Usage: /, "") { print "\n```\n" $0 "\n```"; is_group = / COMMAND /; next }
    $0 == "" { gap = "\n"; next }
    /^(Commands|Arguments|Options|Global options|Examples):$/ {
      section = $0
      # Every command has the same global options, and a group has the examples of its commands.
      skip = depth && (section == "Global options:" || section == "Examples:" && is_group)
      if (skip) next
      if (section == "Examples:") print "\n```sh"
      else print "\n| " substr($0, 1, length($0) - 2) " | Meaning |\n| --- | --- |"
      next
    }
    skip { next }
    section == "" { print gap text($0); gap = ""; next }
    section == "Examples:" { print substr($0, 3); next }
    {
      match(substr($0, 3), /  +/)
      name = substr($0, 3, RSTART - 1)
      meaning = substr($0, 2 + RSTART + RLENGTH)
      anchor = path " " name
      gsub(/ /, "-", anchor)
      print "| " (section == "Commands:" ? "[" code(name) "](#" anchor ")" : code(name)) " | " \
        text(meaning) " |"
    }
    END { if (!skip) print "```" }' <<<"$help"
  names=$(awk '$0 == "" { on = 0 } on { print $1 } /^Commands:$/ { on = 1 }' <<<"$help")
  for name in $names; do command_sections "$@" "$name"; done
}

# Abseil prints a flag as `--name (meaning); default: value;`, wrapped onto indented lines.
service_section() {
  local help
  # Its --help exits with 1.
  help=$("$bin/$1" --help) || (($? == 1))
  printf '\n## %s\n\n%s\n\n' "$1" "$(sed -n "1s/^$1: //p" <<<"$help")"
  printf '| Flag | Variable | Default | Meaning |\n| --- | --- | --- | --- |\n'
  awk -v program="$1" "$markdown"'
    /^    --/ { flags[++count] = substr($0, 7) }
    /^      / { flags[count] = flags[count] substr($0, 6) }
    END {
      for (i = 1; i <= count; i++) {
        if (!match(flags[i], /\); default: .*;$/)) break
        name = substr(flags[i], 1, index(flags[i], " ") - 1)
        meaning = substr(flags[i], length(name) + 3, RSTART - length(name) - 3)
        value = substr(flags[i], RSTART + 12, RLENGTH - 13)
        gsub(/^"|"$/, "", value)
        print "| " code("--" name) " | " code("SERIN_" toupper(name)) " | " \
          (value == "" ? "" : code(value) " ") "| " text(meaning) " |"
      }
      if (count == 0 || i <= count) {
        print "cannot read the flags in " program " --help" >"/dev/stderr"
        exit 1
      }
    }' <<<"$help" | sort
}

cli_page() {
  echo '# The `serin` command'
  command_sections
}

settings_page() {
  cat <<'INTRO'
# Settings of the services

Each setting is a flag or an environment variable, and the flag wins. White space around a
variable's value is dropped. A duration has a unit, as in `30s` or `10m`. A service with a bad
setting does not start, and names the setting.
INTRO
  for program in serin-admin serin-config serin-portal; do service_section "$program"; done
}

# Both pages are made before either is written, so that a failure leaves them as they were.
cli=$(cli_page)
settings=$(settings_page)
note='Generated from `--help` by `docs/reference/generate.sh`. Edit the help, not this page.'
printf '%s\n\n%s\n' "$note" "$cli" >"$here/cli.md"
printf '%s\n\n%s\n' "$note" "$settings" >"$here/settings.md"
