// A link has its secret after `#`, which no server or proxy sees. This sends it in a form.

const form = /** @type {HTMLFormElement} */ (document.getElementById("login"));

function logIn() {
  const secret = location.hash.slice(1);
  if (!secret) return;
  history.replaceState(null, "", location.pathname);
  const field = /** @type {HTMLInputElement} */ (form.elements.namedItem("link"));
  field.type = "hidden";
  field.value = secret;
  form.submit();
}

window.addEventListener("hashchange", logIn);
logIn();
