// Small helpers for the document. Text only ever enters it as text nodes, never as markup.

const TOAST_MS = 4000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {string} id
 * @param {Tag} [tag] for the element's type
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function byId(id, tag) {
  const found = document.getElementById(id);
  if (!found || (tag && found.localName !== tag)) {
    throw new Error(`the page has no ${tag ?? 'element'} #${id}`);
  }
  return /** @type {HTMLElementTagNameMap[Tag]} */ (found);
}

/** @typedef {Node | string | null | undefined | false} Child what is empty is left out */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Like `fill`, but leaves content that is already the same alone, so that a selection in it survives.
 * Handlers are not compared, so it is for content that has none.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const wanted = /** @type {Element} */ (element.cloneNode());
  fill(wanted, ...children);
  if (!wanted.isEqualNode(element)) {
    element.replaceChildren(...wanted.childNodes);
  }
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [ariaLabel]
 */
export function button(label, onclick, ariaLabel) {
  return make('button', {type: 'button', onclick, ariaLabel: ariaLabel ?? null}, label);
}

/**
 * A list that moves while someone aims at it gets the wrong row clicked.
 * @param {Element} list
 */
export function isBeingAimedAt(list) {
  return (matchMedia('(hover: hover)').matches && list.matches(':hover')) ||
    list.querySelector(':focus-visible') !== null;
}

/** @param {unknown} error */
export function sentenceOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/**
 * Shows `progress` in a status line while the work runs, and afterwards what went wrong, if anything.
 * @param {HTMLElement} line
 * @param {string} progress
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} whether it succeeded
 */
export async function attempt(line, progress, work) {
  line.classList.remove('failed');
  line.textContent = progress;
  try {
    await work();
    line.textContent = line.textContent === progress ? '' : line.textContent;
    return true;
  } catch (error) {
    line.classList.add('failed');
    line.textContent = sentenceOf(error);
    return false;
  }
}

/**
 * Wires the dialog ID-dialog, with its ID-form and its ID-status. It closes once `submit` succeeds.
 * @param {string} id
 * @param {string} progress
 * @param {() => Promise<unknown>} submit
 * @returns {() => void} opens it
 */
export function formDialog(id, progress, submit) {
  const dialog = byId(`${id}-dialog`, 'dialog');
  const status = byId(`${id}-status`);
  let isBusy = false;
  dialog.querySelector('.cancel')?.addEventListener('click', () => dialog.close());
  byId(`${id}-form`, 'form').onsubmit = async (event) => {
    event.preventDefault();
    if (!isBusy) {
      isBusy = true;
      if (await attempt(status, progress, submit)) {
        dialog.close();
      }
      isBusy = false;
    }
  };
  return () => {
    status.textContent = '';
    dialog.showModal();
  };
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId('toast').replaceChildren(), TOAST_MS);
}

/**
 * @param {Blob} contents
 * @param {string} name
 */
export function saveFile(contents, name) {
  const href = URL.createObjectURL(contents);
  make('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
