// A plain script, because a browser that refuses the modules still runs this one and can say why.
// The modules end in .js too, since some servers give .mjs no type.
import("./demo.js").catch(() => {
  const [answer, reason, retry] = ["answer", "reason", "retry"].map((id) => document.getElementById(id));
  const isFile = location.protocol === "file:";
  Object.assign(answer, { textContent: "Not loaded", className: "rejected" });
  reason.textContent = isFile
    ? "Open this page through a web server, and not as a file."
    : "The page's scripts did not arrive. Check your connection.";
  Object.assign(retry, { hidden: isFile, onclick: () => location.reload() });
});
