# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # prompts are expanded later; the other files set the rest
# shellcheck disable=SC2128,SC2178 # a number is kept in an array
# shellcheck disable=SC2006 # bash.go says why
# Holds back each line until the hook has judged it.

# __rein_ran counts the commands that bash has begun since Enter. PS0 does that, in an array that set -a cannot export.
# The first __rein_credit of them need not meet the gate.
__rein_ran=("${__rein_ran-1}")
: "${__rein_credit=0}"
# The text since the last prompt, and the hook's verb for it.
__rein_typed='' __rein_verb=''
# __rein_open is set after a paste that ends in mid-command, and __rein_within while a command seems to be running.
__rein_open='' __rein_within=''
# What the prompts and options were at the last Enter, if that found nothing out of the ordinary.
__rein_steady=''

# This expands to nothing, and forks only past the credit. In a shell that merely inherits it, it does nothing.
# Bash 5.2 would parse a $( ) each time that it skips it.
__rein_shut=([1]=1)
__rein_ps0='${__rein_shut[1]+${__rein_shut[1]:0:0*++__rein_ran}${__rein_shut[__rein_ran>__rein_credit]+`__rein_gate 9>&2 2>/dev/null`}}'

# The only sign that a new prompt was shown. Unlike a command, a definition fires no DEBUG trap.
__rein_mark='__rein_prompted() { :; }'

__rein_was_prompted() { builtin declare -f +x __rein_prompted; }

# Other tools overwrite PROMPT_COMMAND, so each Enter puts the mark back, with what is given before it.
# It goes last, where it cannot change the $? that another part reads.
__rein_place_mark() {
	[[ ${PROMPT_COMMAND-} == *"$__rein_mark" && ${PROMPT_COMMAND-} != *__rein_place_gate* && ! $1 ]] && return
	__rein_writable PROMPT_COMMAND || return
	local __rein_others=$'\n'${PROMPT_COMMAND-}$'\n'
	__rein_others=${__rein_others//$'\n__rein_place_gate "$_"\n'/$'\n'}
	__rein_others=${__rein_others//$'\n'"$__rein_mark"[$'\n';]/$'\n'}
	__rein_others=${__rein_others#$'\n'}
	PROMPT_COMMAND=${__rein_others#$'\n'}$1$__rein_mark
}

# This must never run at Enter: bash has fetched PS0 by then, and would go on to use the freed text.
__rein_place_gate() {
	__rein_writable PS0 || return 0
	local __rein_others=${PS0-}
	PS0=${__rein_others/"$__rein_ps0"/}
	if builtin shopt -q promptvars; then PS0=$__rein_ps0$PS0; fi
}

# Succeeds if this line will meet the gate. If PS0 is not as it should be, the next prompt mends it.
__rein_check_prompts() {
	local __rein_has='' __rein_wants=''
	[[ ${PS0-} == *"$__rein_ps0"* ]] && __rein_has=1
	builtin shopt -q promptvars && __rein_wants=1
	if [[ $__rein_has == "$__rein_wants" ]] || ! __rein_writable PS0; then
		__rein_place_mark ''
	else
		__rein_place_mark $'__rein_place_gate "$_"\n'
	fi
	[[ $__rein_has && $__rein_wants ]]
}

__rein_writable() { [[ ! -v $1 || ${!1@a} != *r* ]]; }

# Enter runs this first. Its argument keeps $_ as it was. Most lines need none of __rein_line's care.
__rein_enter() {
	if [[ $__rein_steady == "$-${histchars-}${PS0-}${PROMPT_COMMAND-}" && $READLINE_LINE && $READLINE_LINE != *[$'\n'^!]* ]] &&
		builtin shopt -q promptvars && builtin declare -f +x __rein_prompted; then
		builtin unset -f __rein_prompted
		__rein_credit=0 __rein_ran=0 __rein_verb='wait' __rein_typed=$READLINE_LINE
		__rein_begin "$__rein_typed" || :
		__rein_exchange typed || __rein_recover typed || :
		if [[ $__rein_reply == run && ! $__rein_told$__rein_down ]]; then __rein_credit=1 __rein_verb=run; else __rein_plain_line || :; fi
	else
		__rein_careful_line || :
	fi
}

__rein_plain_line() {
	__rein_pursue typed
	__rein_act '' 1
}

__rein_careful_line() {
	[[ $- == *a* ]] || { __rein_line; return; }
	builtin set +a
	__rein_line
	__rein_steady=''
	builtin set -a
}

__rein_line() {
	local __rein_before='' __rein_gated=1 __rein_new=$READLINE_LINE
	# Bash before 5.2 runs PROMPT_COMMAND between the commands of a paste.
	if __rein_was_prompted; then
		__rein_within=''
		[[ $__rein_open ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 502)) && __rein_before=$__rein_typed$'\n'
	elif [[ $__rein_ran == 0 || $__rein_open ]]; then
		__rein_before=$__rein_typed$'\n'
	elif [[ ${PROMPT_COMMAND-} == *"$__rein_mark" ]]; then
		__rein_within=1
	fi
	builtin unset -f __rein_prompted
	__rein_check_prompts || __rein_gated=''
	[[ $__rein_jammed ]] && __rein_jam ''
	__rein_credit=0 __rein_ran=0 __rein_open='' __rein_verb='' __rein_steady=''
	[[ $__rein_gated && ! $__rein_before$__rein_within${histchars-} ]] && __rein_steady=$-$PS0${PROMPT_COMMAND-}
	[[ $__rein_before || $__rein_new ]] || { __rein_ran=1 && return; }

	local __rein_bang=${histchars-'!^'}
	if [[ -o histexpand && ($__rein_new == *"${__rein_bang:0:1}"* || $__rein_new == "${__rein_bang:1:1}"*) ]]; then
		__rein_new=`__rein_expand_history "$__rein_new"` && __rein_new=${__rein_new%$'\n.'} || __rein_new=$READLINE_LINE
	fi
	__rein_typed=$__rein_before$__rein_new __rein_verb='wait'
	__rein_begin "$__rein_typed"
	# With no prompt since a command began, this is likely input to its `read -e`. If not, the gate will have it.
	[[ $__rein_within && $__rein_gated && $__rein_new != *$'\n'* ]] && __rein_can_interrupt && return
	__rein_relay typed
	__rein_act "$__rein_before" "$__rein_gated"
}

# __rein_act EARLIER-LINES GATED acts on the reply at Enter. A line that gets no credit here is left to the gate.
__rein_act() {
	__rein_tell
	__rein_verb=${__rein_reply%%$'\n'*}
	if [[ ${__rein_typed:${#1}} == *$'\n'* ]]; then
		# An interrupt would drop only one command of a paste.
		__rein_steady=''
		[[ $__rein_reply$'\n' == *$'\nopen\n'* ]] && __rein_open=1
		__rein_settle "$1" || return
		__rein_credit=`__rein_split "${__rein_typed:${#1}}" && builtin printf %d "${#__rein_lines[@]}"`
	elif [[ $__rein_verb == run || $__rein_verb == fail ]]; then
		__rein_credit=1
	elif [[ ! $2 ]] || { [[ $__rein_verb == stop ]] && ! __rein_can_interrupt; }; then
		__rein_settle "$1" && __rein_credit=1
	fi
}

# Sets __rein_lines. Runs in a subshell, since it changes $!.
__rein_split() { builtin mapfile -t __rein_lines < <(builtin printf '%s\n' "$1"); }

# Runs in a subshell. The final dot keeps empty lines at the end.
__rein_expand_history() {
	local __rein_each __rein_quoted __rein_lines=() __rein_earlier=$__rein_before
	__rein_split "$1" || return
	# `history -p` takes the last entry for its own line and deletes it, unless `history -s` came before.
	# That is right only in the middle of a command, where bash 5 skips the entry that holds its first lines.
	[[ $__rein_before ]] && ((BASH_VERSINFO[0] >= 5)) && builtin history -p '' >&2
	builtin set +o history
	HISTIGNORE='*' builtin history -s ignored
	for __rein_each in "${__rein_lines[@]}"; do
		if [[ $__rein_earlier && $__rein_each == *"${__rein_bang:0:1}"* ]] && __rein_in_quotes "$__rein_earlier"; then
			# Bash 4 expands nothing on such a line, and bash 5 what follows the closing quote.
			((BASH_VERSINFO[0] >= 5)) && __rein_quoted=$(builtin history -p -- "'$__rein_each") && __rein_each=${__rein_quoted:1}
			builtin printf '%s\n' "$__rein_each"
		else
			builtin history -p -- "$__rein_each" || builtin printf '%s\n' "$__rein_each"
		fi
		__rein_earlier+=$__rein_each$'\n'
	done
	builtin printf .
}

# Asks bash's parser whether a text leaves a single quote open. With -n it runs nothing.
__rein_in_quotes() { [[ $(exec -c "$BASH" --norc -O extglob -n -c -- "$1" 2>&1) == *"matching \`''"* ]]; }

# A trap would swallow the gate's interrupt, and under set -e it would end the shell.
__rein_can_interrupt() { [[ $- != *e* && ! `builtin trap -p INT` ]]; }

# Takes __rein_text from the verb that it has to a final one, and succeeds if it may run.
__rein_conclude() {
	if [[ $__rein_verb == wait || ! $__rein_verb ]]; then
		__rein_relay whole
		[[ $__rein_reply == fail* ]] && __rein_tell
		__rein_verb=${__rein_reply%%$'\n'*}
	fi
	if [[ $__rein_verb == stop ]]; then
		__rein_relay whole __rein_ask
		__rein_tell
		__rein_verb=${__rein_reply%%$'\n'*}
	fi
	[[ $__rein_verb == run || $__rein_verb == fail ]]
}

# __rein_settle EARLIER-LINES concludes at Enter, where a refusal can take the line away.
__rein_settle() {
	__rein_conclude && return
	[[ -o history && ! $1 ]] && builtin history -s -- "$READLINE_LINE"
	# shellcheck disable=SC2034 # readline reads it
	READLINE_LINE='' READLINE_POINT=0 __rein_open='' __rein_ran=1
	if [[ $1 ]]; then
		# Bash holds the command's earlier lines, which even an empty one could complete.
		__rein_jam 1
		__rein_typed=${1%$'\n'} __rein_ran=0 __rein_verb='wait'
		builtin printf 'rein: Ctrl-C drops the earlier lines of this command.\n' >&9
	fi
	return 1
}

# Runs in a subshell, when bash has read a whole command and has run none of it.
__rein_gate() {
	builtin set +e
	# Is this a later line than the one that Enter saw?
	if __rein_was_prompted || [[ ! $__rein_verb ]] || [[ $__rein_ran != 1 && ${PROMPT_COMMAND-} != *"$__rein_mark"* ]]; then
		__rein_recall
	fi
	builtin trap 'builtin kill -s INT $$; builtin exit' INT
	__rein_conclude || builtin kill -s INT $$
}

# A line that came past Enter unseen can only be had from the history.
__rein_recall() {
	local __rein_entry
	if ((__rein_ran == (__rein_credit ? __rein_credit : 1) + 1)); then
		builtin printf '%s\n' >&9 "rein: Enter does not reach rein in this shell, so lines that stay out of the history are unguarded." \
			'rein: With line editing on, `eval "$(rein init bash)"` repairs that.'
	fi
	__rein_entry=$(HISTTIMEFORMAT='' builtin history 1)
	__rein_begin "${__rein_entry#*[0-9][* ] }"
	__rein_supplied+=(recalled=1)
	__rein_verb=''
}

__rein_place_gate
