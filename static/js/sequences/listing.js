// Which view is open, and which responses are listed.
import { byId } from "../dom.js";

export class Listing {
  view = "responses";
  #filter = {};
  #page = 1;

  constructor(refresh) {
    this.refresh = refresh;
    const form = byId("view");
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = () => this.#turnTo(1);
    byId("clear-filter").onclick = () => this.narrow({});
    document.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.view) this.open(dataset.view);
      if (dataset.filter) this.narrow(JSON.parse(dataset.filter), dataset.label);
      if (dataset.page) this.#turnTo(dataset.page, true);
    });
    const asked = new URLSearchParams(location.search);
    const group = asked.get("group");
    this.#show({ only: asked.get("only") ?? "", ...(group && { by: asked.get("by") ?? "", group }) }, group);
  }

  get fields() {
    return {
      ...Object.fromEntries(new FormData(byId("view"))),
      ...this.#filter,
      page: this.#page,
      heat_by: this.view === "heat" ? byId("heat-by").value : "",
    };
  }

  open(view) {
    this.view = view;
    if (view === "tolerance") this.narrow({ only: "rescued" });
    else {
      this.#drawViews();
      this.refresh();
    }
  }

  narrow(filter, label = "") {
    if (this.view !== "tolerance") this.view = "responses";
    byId("view").reset();
    this.#show(filter, label);
    this.#turnTo(1);
  }

  #show({ only = "", ...filter }, label) {
    byId("view").elements.only.value = only;
    this.#filter = filter;
    Object.assign(byId("clear-filter"), { hidden: !label, textContent: `${label} ✕` });
    this.#drawViews();
  }

  #drawViews() {
    for (const tab of byId("views").children) tab.ariaCurrent = tab.dataset.view === this.view ? "true" : null;
    for (const part of document.querySelectorAll("[data-views]")) {
      part.hidden = !part.dataset.views.split(" ").includes(this.view);
    }
  }

  #turnTo(page, toTop = false) {
    this.#page = page;
    if (toTop) byId("listing").focus();
    this.refresh();
  }
}
