# shellcheck shell=bash
# rein's guard for an interactive bash. Load it with: eval "$(rein init bash)"

# Aliases are off while the shim is parsed, so that none gets into its functions.
__rein_aliases=-u
if \shopt -q expand_aliases; then __rein_aliases=-s; fi
\shopt -u expand_aliases

case $-:$BASH_VERSION${BLE_VERSION:+:ble} in
*i*:[0-3].* | *i*:4.[0-3].*)
	echo "rein: this shell is unguarded: it is bash $BASH_VERSION, and rein needs 4.4 or later." >&2
	;;
*i*:*:ble)
	if builtin declare -F __rein_leave >/dev/null; then __rein_leave 9>&2 2>/dev/null; else echo 'BESIDE_BLE' >&2; fi
	;;
*i*:*)
	__rein_options=${-//[^aET]/}
	builtin set +aET
: SHIM
	case $__rein_options in ?*) builtin set "-$__rein_options" ;; esac
	;;
esac

shopt "$__rein_aliases" expand_aliases
\unset __rein_aliases __rein_options
