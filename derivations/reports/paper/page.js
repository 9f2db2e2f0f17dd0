const paper = document.querySelector(".paper");
const signs = [...paper.querySelectorAll(".sign")];
const buttons = [...paper.querySelectorAll("nav button")];
const cardOf = (sign) => document.getElementById(sign.getAttribute("aria-controls"));
let current = null;

function show(sign, isShown) {
  cardOf(sign).hidden = !isShown;
  sign.setAttribute("aria-expanded", isShown);
}

function choose(sign) {
  signs.forEach((other) => show(other, other === sign));
  current = sign;
}

function visit(sign) {
  choose(sign);
  sign.scrollIntoView({ block: "center", inline: "nearest" });
  sign.focus({ preventScroll: true });
}

function toggle(sign) {
  if (!cardOf(sign).hidden) return show(sign, false);
  const before = sign.getBoundingClientRect().top;
  choose(sign);
  scrollBy(0, sign.getBoundingClientRect().top - before); // A card that closes above must not move the sign.
}

function filter(button) {
  const verdicts = button.dataset.shows.split(" ").filter(Boolean);
  buttons.forEach((other) => other.setAttribute("aria-pressed", other === button));
  paper.classList.toggle("filtered", verdicts.length > 0);
  for (const sign of signs) {
    const isMuted = verdicts.length > 0 && !verdicts.includes(sign.dataset.verdict);
    sign.classList.toggle("muted", isMuted);
    if (isMuted) show(sign, false);
  }
}

function move(direction) {
  const start = current ? signs.indexOf(current) : direction > 0 ? -1 : 0;
  for (let count = 1; count <= signs.length; count++) {
    const sign = signs.at((start + direction * count) % signs.length);
    if (!sign.classList.contains("muted")) return visit(sign);
  }
}

function follow(hash) {
  const sign = signs.find((sign) => `#${sign.getAttribute("aria-controls")}` === hash);
  if (!sign || sign.classList.contains("muted")) filter(buttons[0]);
  if (sign) visit(sign);
  return Boolean(sign);
}

paper.addEventListener("click", (event) => {
  const [sign, button, link] = [".sign", "nav button", "a"].map((selector) => event.target.closest(selector));
  if (sign) toggle(sign);
  else if (button) filter(button);
  else if (link && follow(link.getAttribute("href"))) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const sign = event.target.closest(".sign");
  if (sign && (event.key === "Enter" || event.key === " ")) toggle(sign);
  else if (event.key === "n" || event.key === "p") move(event.key === "n" ? 1 : -1);
  else if (event.key === "Escape") signs.forEach((other) => show(other, false));
  else return;
  event.preventDefault();
});

paper.querySelector("nav").hidden = false;
if (location.hash) follow(location.hash);
