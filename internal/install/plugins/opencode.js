// OpenCode skips a plugin without a word if it exports anything but functions.
export const Rein = async ({ client, directory }) => {
  // origins maps a session to the user's own session: itself, or the one that started it as a subagent.
  const origins = new Map();
  async function origin(id) {
    if (!origins.has(id)) {
      const { data } = await client.session.get({ path: { id } }); // a session from before this start
      origins.set(id, data.parentID ? await origin(data.parentID) : id);
    }
    return origins.get(id);
  }
  async function describe(name, id, fields) {
    const session = await origin(id).catch(() => undefined); // a session of unknown origin counts as a subagent's
    return { hook_event_name: name, session_id: session ?? id, agent_id: session === id ? undefined : id, cwd: directory, ...fields };
  }
  const describeCall = (name, { sessionID, callID, tool }, args) =>
    describe(name, sessionID, { tool_name: tool, tool_use_id: callID, tool_input: args });

  // allowed holds the calls whose prompt rein answers. A prompt about leaving the project or about a loop stays the user's.
  const allowed = new Set();
  const toolPrompts = ["bash", "edit", "read", "glob", "grep", "list"];

  // OpenCode does not wait for its event handlers, so reports are queued to keep them in order.
  let queue = Promise.resolve();
  const report = (event) => (queue = queue.then(async () => tell(await event)));

  return {
    "chat.message": async ({ sessionID }, output) => {
      const parts = output.parts.filter((part) => part.type === "text").map(({ text, synthetic }) => ({ text, synthetic }));
      await report(describe("chat.message", sessionID, { parts, model: output.message.model?.modelID }));
    },
    "tool.execute.before": async (call, output) => {
      const { decision, reason } = await judge(await describeCall("tool.execute.before", call, output.args));
      if (decision === "allow") allowed.add(`${call.sessionID} ${call.callID}`);
      else allowed.delete(`${call.sessionID} ${call.callID}`);
      if (decision !== "allow" && decision !== "pass") throw new Error(reason);
    },
    "tool.execute.after": async (call) => {
      allowed.delete(`${call.sessionID} ${call.callID}`);
      await report(describeCall("tool.execute.after", call, call.args));
    },
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info, tool, permission } = properties ?? {};
      if (type === "session.created" && !info.parentID) origins.set(info.id, info.id);
      if (type === "session.created" || type === "session.idle") await report(describe(type, sessionID ?? info.id));
      if (type === "permission.asked" && toolPrompts.includes(permission) && allowed.has(`${sessionID} ${tool?.callID}`)) {
        const answer = { path: { id: sessionID, permissionID: properties.id }, body: { response: "once" } };
        await client.postSessionIdPermissionsPermissionId(answer).catch(() => {}); // the prompt then stays
      }
    },
    dispose: () => queue,
  };
};
