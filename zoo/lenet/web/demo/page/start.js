// A plain script, because a browser that refuses the modules still runs this one and can say why.
// The modules end in .js too, since some servers give .mjs no type.
import("./demo.js").catch(() => {
  /**
   * @param {string} id
   * @param {Partial<HTMLElement>} properties
   */
  const change = (id, properties) => Object.assign(document.getElementById(id) ?? {}, properties);
  const isFile = location.protocol === "file:";
  change("answer", { textContent: "Not loaded", className: "rejected" });
  change("reason", {
    textContent: isFile
      ? "Open this page through a web server, and not as a file."
      : "The page's scripts did not arrive. Check your connection.",
  });
  change("retry", { hidden: isFile, onclick: () => location.reload() });
});
