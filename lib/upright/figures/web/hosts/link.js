/**
 * A blob URL for an ES module held in memory, with its imports rewritten to blob URLs too.
 *
 * @param {Record<string, string>} sources  by path @param {string} path
 * @param {Record<string, string>} made  the URLs so far, so that each module loads once
 * @returns {string}
 */
export function link(sources, path, made = {}) {
  if (!made[path]) {
    const source = sources[path].replace(/(^import .* from |await import\()"(\.[^"]+)"/gm, (_, start, relative) => {
      return `${start}"${link(sources, new URL(relative, `file://${path}`).pathname, made)}"`;
    });
    made[path] = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }
  return made[path];
}
