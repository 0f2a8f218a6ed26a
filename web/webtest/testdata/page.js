// @ts-check
// Finds things on a page as a person does, by what they say. The browser helper loads it into every page.
var webtest = (() => {
  /** @param {string | null} text */
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

  /**
   * An exact match beats a partial one; then an open dialog beats the main part, which beats the navigation.
   * @param {string} selector
   * @param {string} text
   * @returns {HTMLElement | undefined}
   */
  function find(selector, text) {
    const shown = ["dialog[open]", "main", "body"]
      .flatMap((scope) => [...document.querySelectorAll(`${scope} :is(${selector})`)])
      .filter((element) => element instanceof HTMLElement)
      .filter((element) => element.checkVisibility());
    /** @param {HTMLElement} element */
    const names = (element) => [tidy(element.innerText), tidy(element.ariaLabel)];
    return (
      shown.find((element) => names(element).includes(text)) ??
      shown.find((element) => names(element).some((name) => name.startsWith(text))) ??
      shown.find((element) => names(element).some((name) => name.includes(text)))
    );
  }

  return {
    /** @param {string} text */
    clickable: (text) => find("a[href], button:enabled, summary, label", text),

    /** @param {string} label */
    field(label) {
      const found = find("label, input[aria-label], select[aria-label], textarea[aria-label]", label);
      return found instanceof HTMLLabelElement ? found.control : found;
    },

    /**
     * @param {HTMLElement | undefined} element
     * @returns {[number, number] | null} where to click it
     */
    centre(element) {
      if (!element) return null;
      element.scrollIntoView({ block: "center", behavior: "instant" });
      const box = element.getClientRects()[0];
      return [box.x + box.width / 2, box.y + box.height / 2];
    },

    /**
     * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | undefined} field
     * @param {string} value for a list, the text of an option
     */
    fill(field, value) {
      if (!field) return false;
      field.focus();
      if (field instanceof HTMLSelectElement) {
        const options = [...field.options];
        const option = options.find((o) => tidy(o.text) === value) ?? options.find((o) => o.text.includes(value));
        if (!option) return false;
        value = option.value;
      }
      field.value = value;
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
      return true;
    },

    /**
     * @param {string} html
     * @param {string} address
     */
    show(html, address) {
      const shown = new DOMParser().parseFromString(html, "text/html");
      document.documentElement.lang = shown.documentElement.lang;
      document.title = shown.title;
      document.body.replaceWith(shown.body);
      scrollTo(0, 0);
      history.replaceState(null, "", address);
    },

    /** What the element with the focus says, or its label. */
    focused() {
      const element = /** @type {HTMLInputElement} */ (document.activeElement);
      if (!element.matches("a, button, summary, input, select, textarea")) return "";
      return tidy(element.ariaLabel ?? (element.labels?.[0] ?? element).innerText);
    },

    text: () => tidy(document.body.innerText),

    /** Waits a frame first, so that a request which a click has queued is seen. */
    async idle() {
      await new Promise(requestAnimationFrame);
      return document.readyState === "complete" && !document.querySelector(".htmx-request, .htmx-swapping, .htmx-settling");
    },
  };
})();
