// With both the user's and a project's copy of this file loaded, a question is still put once.
const confirmed = (globalThis[Symbol.for("rein.confirmed")] ??= new WeakSet());

export default function (pi) {
  const describe = (event, ctx) => ({
    hook_event_name: event.type,
    session_id: ctx.sessionManager.getSessionId(),
    cwd: ctx.cwd,
    model: ctx.model?.id,
    can_ask: ctx.hasUI,
    tool_name: event.toolName,
    tool_use_id: event.toolCallId,
    tool_input: event.input,
    is_error: event.isError,
    aborted: event.aborted,
    prompt: event.text,
    source: event.source ?? event.reason,
    reason: event.reason,
  });

  for (const name of ["session_start", "input", "tool_result", "agent_settled", "session_shutdown"]) {
    pi.on(name, async (event, ctx) => {
      await tell(describe(event, ctx));
    });
  }

  pi.on("tool_call", async (event, ctx) => {
    const call = describe(event, ctx);
    const { decision, reason, question } = await judge(call);
    if (decision === "deny") return { block: true, reason };
    if (decision !== "ask" || confirmed.has(event)) return;
    if (!(await ctx.ui.confirm("Run this?", question, { signal: ctx.signal }))) {
      await tell({ ...call, hook_event_name: "tool_declined" });
      return { block: true, reason: `${reason} The user said no, and no part of it was run. Do not work around this.` };
    }
    confirmed.add(event);
  });
}
