// The Markdown that rules are written in: headings, paragraphs, lists, tables, quotes, code and emphasis.

/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";

const ITEM = /^(\s*)([-*]|\d+\.)\s+(.*)/;
const INLINE = /(`[^`]+`|\*\*.+?\*\*|\*[^*\s][^*]*\*|\[[^\]]+\]\([^)\s]+\))/;

/** @param {string} text @returns {Child[]} */
function inline(text) {
  return text.split(INLINE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", part.slice(1, -1));
    if (part.startsWith("**")) return h("strong", inline(part.slice(2, -2)));
    if (part.startsWith("*")) return h("em", inline(part.slice(1, -1)));
    const [label, href] = part.slice(1, -1).split("](");
    return /^https?:\/\//.test(href) ? h("a", { href, target: "_blank", rel: "noreferrer" }, label) : label;
  });
}

/** @param {string[]} lines */
function table([head, , ...rows]) {
  /** @param {string} line @param {string} tag */
  const row = (line, tag) =>
    h(
      "tr",
      line
        .replace(/^\||\|\s*$/g, "")
        .split("|")
        .map((cell) => cell.trim())
        .map((cell) => h(cell ? tag : "td", { class: cell.length > 24 && "sentence" }, inline(cell))),
    );
  const body = rows.map((line) => row(line, "td"));
  return h("div.scroll-x", { tabindex: 0 }, h("table", h("thead", row(head, "th")), h("tbody", body)));
}

/** @param {string[]} lines */
function list(lines) {
  const [, indent, bullet] = ITEM.exec(lines[0]) ?? [];
  /** @type {string[][]} */
  const items = [];
  for (const line of lines) {
    const item = ITEM.exec(line);
    if (item && item[1].length <= indent.length) items.push([item[3]]);
    else items.at(-1)?.push(line);
  }
  const drawn = items.map((item) => h("li", blocks(item)));
  return /\d/.test(bullet) ? h("ol", { start: Number.parseInt(bullet, 10) }, drawn) : h("ul", drawn);
}

/** @param {string[]} lines @returns {Child[]} */
function blocks(lines) {
  const found = [];
  let at = 0;
  /** Takes the current line, and the following ones for which `belongs` is true. @param {(line: string) => unknown} belongs */
  const take = (belongs) => {
    const start = at++;
    while (at < lines.length && belongs(lines[at])) at++;
    return lines.slice(start, at);
  };
  while (at < lines.length) {
    const line = lines[at];
    const heading = /^(#{1,6})\s+(.*)/.exec(line);
    if (!line.trim()) at++;
    else if (heading) {
      // Headings start at h3, because the dialog's own title is the h2.
      found.push(h(`h${Math.min(heading[1].length + 2, 6)}`, inline(heading[2])));
      at++;
    } else if (line.startsWith("```")) {
      const code = take((next) => !next.startsWith("```")).slice(1);
      found.push(h("pre", code.join("\n")));
      at++;
    } else if (line.startsWith("|")) found.push(table(take((next) => next.startsWith("|"))));
    else if (line.startsWith(">")) {
      found.push(h("blockquote", blocks(take((next) => next.startsWith(">")).map((each) => each.slice(1)))));
    } else if (ITEM.test(line)) found.push(list(take((next) => next.trim())));
    else
      found.push(
        h("p", inline(take((next) => next.trim() && !ITEM.test(next) && !/^[#|]/.test(next)).join(" "))),
      );
  }
  return found;
}

/** @param {string} text */
export const markdown = (text) => blocks(text.split(/\r?\n/));
