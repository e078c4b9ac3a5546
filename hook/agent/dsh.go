package agent

import (
	"slices"
	"strings"

	"rein/hook/model"
)

// isDSH tells DSH's bridge from the Claude Code that it imitates.
func isDSH(e *event, payload object) bool {
	if payload.has("permission_mode") {
		return false
	}
	if e.tool != "" && !strings.HasPrefix(e.tool, "mcp__") {
		return e.tool == strings.ToLower(e.tool)
	}
	return string(payload["transcript_path"]) == `""` || strings.HasSuffix(payload.text("transcript_path"), ".zstd") ||
		strings.HasPrefix(e.session, "session-")
}

func readDSH(e *event, payload object) {
	e.host, e.kind, e.reply, e.canAsk = "dsh", claudeKind(e.name), claudeReply, true
	input := payload.object("tool_input")
	e.action = dshAction(e.tool, input)
	e.escalates = input.text("sandbox_permissions") != ""
	if e.tool == "bash" || e.tool == "pwsh" {
		e.enter(input.text("workdir"))
	}
	switch e.kind {
	case permissionRequest: // the bridge has none
		e.kind = ignored
	case afterTool:
		// A call that was refused is reported too, and looks like any other error. So no error counts as a yes.
		if message, failed := strings.CutPrefix(payload.text("tool_response"), "Error: "); failed {
			e.failed, e.errorText, e.fate = true, message, unasked
			if strings.Contains(message, "user rejected") {
				e.fate = declined
			}
		} else if e.tool == "ask_user_question" {
			e.answers = readAnswers(input, payload["tool_response"])
		}
	}
}

func dshAction(tool string, input object) action {
	switch tool {
	case "bash":
		return shellAction(model.Bash, input)
	case "pwsh":
		return shellAction(model.Pwsh, input)
	case "read", "read_image":
		return fileAction(model.ReadFile, input, "file_path")
	case "write":
		return fileAction(model.WriteFile, input, "file_path")
	case "edit":
		return fileAction(model.EditFile, input, "file_path")
	case "str_replace_editor":
		switch input.text("command") {
		case "view":
			return fileAction(model.ReadFile, input, "path")
		case "create":
			return fileAction(model.WriteFile, input, "path")
		}
		return fileAction(model.EditFile, input, "path")
	case "grep":
		return searchAction(input.text("path"), slices.Concat(input.texts("include"), input.texts("glob"))...)
	case "glob":
		return listAction(input.text("path"))
	case "todo_write", "ask_user_question", "exit_plan_mode", "skill", "subagent", "job_output", "job_list":
		return action{internal: true}
	}
	return action{}
}
