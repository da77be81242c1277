// Says so if the page could not start. This file alone must run in any browser, however old.
window.addEventListener("load", function () {
  if (!document.body.hasAttribute("data-started")) {
    document.getElementById("too-old").removeAttribute("hidden");
  }
});
