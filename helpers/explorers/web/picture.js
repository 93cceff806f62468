/** Change a picture from one frame to the next, with as little parsing and layout as possible. */

// The parts of a frame, which never nest: read-outs, paragraphs, names, axes and marks.
const PARTS = "dl, p, title, g";
const PART_MARKUP = /(<(dl|p|title|g) class="(?:x|explorer)-[^>]*>)(.*?)(<\/\2>)/gs;

/** @param {Node} node */
function shapeOf(node) {
  return node instanceof Element ? `${node.nodeName} ${node.getAttributeNames()}` : node.nodeName;
}

/**
 * Make a node's children equal to another's. What stays the same needs no new style or layout.
 * Parts keep their contents.
 * @param {Node} shown
 * @param {Node} wanted
 */
function patch(shown, wanted) {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]];
  for (const extra of olds.slice(news.length)) extra.remove();
  for (const [index, fresh] of news.entries()) {
    const old = olds[index];
    if (!old) shown.appendChild(fresh);
    else if (old.isEqualNode(fresh)) continue;
    else if (shapeOf(old) !== shapeOf(fresh)) old.replaceWith(fresh);
    else if (old instanceof Element && fresh instanceof Element) {
      for (const name of fresh.getAttributeNames()) {
        const value = fresh.getAttribute(name) ?? "";
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      if (!old.matches(PARTS)) patch(old, fresh);
    } else old.nodeValue = fresh.nodeValue;
  }
}

/** @type {WeakMap<Element, string>} The markup that each element was last filled with. */
const contents = new WeakMap();

/**
 * @param {Element} element
 * @param {string} markup
 */
function fill(element, markup) {
  if (contents.get(element) === markup) return;
  contents.set(element, markup);
  // Inside a copy of the element, SVG is parsed as SVG.
  const wanted = /** @type {Element} */ (element.cloneNode());
  wanted.innerHTML = markup;
  patch(element, wanted);
}

/**
 * Most parts are the same as in the last frame, and those are not even parsed.
 * @param {Element} picture
 * @param {string} frame HTML drawn by Python, with all text escaped.
 */
export function repaint(picture, frame) {
  /** @type {string[]} */
  const insides = [];
  const outline = frame.replace(PART_MARKUP, (_, opening, _tag, inside, closing) => {
    insides.push(inside);
    return opening + closing;
  });
  fill(picture, outline);
  picture.querySelectorAll(PARTS).forEach((element, index) => fill(element, insides[index]));
}
