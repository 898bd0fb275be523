// Says why a part of the page that htmx refreshes, such as a job's progress, has stopped moving.
import { element } from "./dom.js";
import { SIGNED_OUT } from "./http.js";

const notice = element("p", { className: "notice error", role: "alert" }, SIGNED_OUT);

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status !== 403) notice.remove();
  else if (!notice.isConnected) document.getElementById("content").prepend(notice);
});
