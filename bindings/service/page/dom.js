// Small steps for building the page. A string always becomes text, never markup.

export const byId = (id) => document.getElementById(id);

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** Colours an element by an outcome or a severity. */
export function marked(target, mark) {
  target.dataset.mark = mark;
  return target;
}

let lastQuestion = Promise.resolve();

/** Asks in a dialog, once any earlier one has closed. Gives the field's text, or null for "Close". */
export function ask({ title, text, button, value = null, type = "text" }) {
  const show = (resolve) => {
    const dialog = byId("question");
    const field = dialog.querySelector("input");
    dialog.querySelector("h2").textContent = title;
    dialog.querySelector("p").textContent = text;
    dialog.querySelector("button").textContent = button;
    Object.assign(field, { type, value: value ?? "", hidden: value === null, ariaLabel: title });
    dialog.returnValue = "";
    dialog.onclose = () => resolve(dialog.returnValue ? field.value : null);
    dialog.showModal();
    field.select();
  };
  return (lastQuestion = lastQuestion.then(() => new Promise(show)));
}
