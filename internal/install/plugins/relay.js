import { spawn } from "node:child_process";

// relay sends one event to rein-hook, and resolves to its output. It rejects if the hook is missing, fails or is late.
function relay(event) {
  return new Promise((resolve, reject) => {
    const input = JSON.stringify(event);
    const child = spawn(hook.command[0], hook.command.slice(1), { windowsHide: true });
    const timer = setTimeout(() => {
      reject(new Error(`it gave no answer in ${hook.seconds} seconds`));
      child.kill("SIGKILL");
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy();
    }, hook.seconds * 1000);
    let output = "";
    let complaint = "";
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status === 0) resolve(output);
      else reject(new Error(complaint.trim() || `it ended with ${signal ?? `status ${status}`}`));
    });
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (complaint += text));
    child.stdin.on("error", () => {}).end(input); // the exit status tells of a hook that did not read
  });
}

// tell reports an event that needs no answer. A failure must not cost the user a message.
const tell = (event) => relay(event).catch(() => {});

// judge resolves to {decision, reason} for a tool call. Whatever goes wrong is a refusal.
async function judge(event) {
  try {
    const ruling = JSON.parse(await relay(event));
    if (["pass", "allow", "ask", "deny"].includes(ruling.decision)) return ruling;
    throw new Error("its answer has no decision");
  } catch (error) {
    return {
      decision: "deny",
      reason: `rein could not judge this call, so it was not run: ${error.message}. Stop, and ask the user to run \`rein doctor\`.`,
    };
  }
}
