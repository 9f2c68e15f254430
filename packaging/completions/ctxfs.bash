# bash completion for ctxfs(1)
# shellcheck shell=bash

_ctxfs_options() {
	case $1 in
	mount) echo -f --foreground -o --options --list --max-watches --no-events ;;
	show) echo --summary --sections --all --json --agents --clients --together --stdin -z --null ;;
	tokens) echo --sections ;;
	grep) echo -i --ignore-case -F --fixed-strings --json ;;
	why) echo --json --all ;;
	reach) echo -z --null ;;
	budget) echo --json --format --max --baseline --update-baseline --keep-reach --all --staged --quiet ;;
	check) echo --json --strict --fix --dry-run --disable --format --all --since --staged --quiet ;;
	diff) echo --json --all --format --layers --staged --quiet ;;
	lsp) echo --stdio ;;
	log | replay) echo --json --all ;;
	esac
	echo -h --help --client --from --agent --add-dir --model --managed-dir --project-only --after-compact --reveal
	echo --plugin-dir --settings --setting-sources --bare --safe-mode
}

# Offers, quoted, those lines of standard input that continue the word. `compgen -W` would expand
# them, and a branch may be called $(anything).
_ctxfs_offer() {
	local line
	while IFS= read -r line; do
		printf -v line %q "$line"
		[[ $line != "$word"* ]] || COMPREPLY+=("$line")
	done
}

_ctxfs_offer_words() {
	_ctxfs_offer < <(printf '%s\n' "$@")
}

_ctxfs_offer_revisions() {
	_ctxfs_offer < <(git for-each-ref --format='%(refname:short)' 2>/dev/null && echo HEAD)
}

# Offers the values of an option, and fails if it takes none.
_ctxfs_offer_values() {
	case $1 in
	--from | --add-dir | --managed-dir | --plugin-dir) compopt -o dirnames ;;
	--baseline | --settings) compopt -o default ;;
	--setting-sources) _ctxfs_offer_words user project local ;;
	--agent) _ctxfs_offer_words general-purpose Explore Plan ;;
	--client) _ctxfs_offer_words claude codex copilot gemini ;;
	--model) _ctxfs_offer_words opus sonnet haiku v3 v4.7 ;;
	--since) _ctxfs_offer_revisions ;;
	--list) _ctxfs_offer_words all context ;;
	--format)
		[[ $command != budget ]] || _ctxfs_offer_words text json html
		[[ $command != check ]] || _ctxfs_offer_words text json github sarif
		[[ $command != diff ]] || _ctxfs_offer_words text json markdown
		;;
	-o | --options | --max-watches | --max | --disable) ;;
	*) return 1 ;;
	esac
}

_ctxfs_offer_operands() {
	case $command in
	mount | unmount) compopt -o dirnames ;;
	show | tokens | why | reach | replay) compopt -o default ;;
	diff | log) _ctxfs_offer_revisions ;;
	esac
}

_ctxfs() {
	local command=${COMP_WORDS[1]} word=$2 previous=$3
	COMPREPLY=()
	# bash splits --name=value at the sign.
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

	if ((COMP_CWORD == 1)); then
		_ctxfs_offer_words mount unmount show tokens why reach grep budget check diff log replay hook lsp --help --version
	elif _ctxfs_offer_values "$previous"; then
		return
	elif [[ $word == -* ]]; then
		_ctxfs_offer < <(_ctxfs_options "$command" | tr ' ' '\n')
	else
		_ctxfs_offer_operands
	fi
}

complete -F _ctxfs ctxfs
