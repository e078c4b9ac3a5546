# shellcheck shell=bash
# shellcheck disable=SC2016,SC2154 # a prompt is expanded later; the other files set the rest
# Makes way for ble.sh, which reads and runs lines by itself, when it is loaded after the shim.

# This part of PROMPT_COMMAND lasts until the next Enter. It keeps $? and $_, and does nothing in a shell that inherits it.
__rein_lookout='${__rein_shut[1]+__rein_look_for_editor} ${__rein_shut[1]+"$_"} && : "$_"'
__rein_left=''

__rein_watch_for_editor() {
	if [[ ${PROMPT_COMMAND-} != *"$__rein_lookout"* ]] && __rein_writable PROMPT_COMMAND; then
		PROMPT_COMMAND=$__rein_lookout${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
	fi
}

__rein_look_for_editor() {
	local __rein_status=$?
	[[ ${BLE_VERSION-} ]] && __rein_leave 9>&2 2>/dev/null
	return "$__rein_status"
}

# Gives back the keys and the prompts.
__rein_leave() {
	[[ $__rein_left ]] && return
	local __rein_others
	__rein_left=1
	__rein_unbind
	__rein_writable PS0 && PS0=${PS0:+${PS0/"$__rein_ps0"/}}
	__rein_writable PROMPT_COMMAND && __rein_find_others && PROMPT_COMMAND=${__rein_others%$'\n'}
	builtin printf '%s\n' 'BESIDE_BLE' >&9
}

if [[ -o emacs || -o vi ]]; then __rein_watch_for_editor; fi
