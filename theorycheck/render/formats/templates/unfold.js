// Without scripts, and in print, every step shows.
for (const proof of document.querySelectorAll(".unfolds")) {
  const steps = [...proof.children];
  if (steps.length < 2) continue;
  const controls = document.createElement("p");
  controls.className = "controls";
  const [next, all, status] = ["button", "button", "span"].map((tag) => document.createElement(tag));
  next.textContent = "Next step";
  all.textContent = "Show all";
  controls.append(next, all, status);
  proof.after(controls);
  let shown = 0;
  proof.reveal = (count) => {
    shown = Math.max(shown, count);
    steps.forEach((step, k) => step.classList.toggle("waiting", k >= shown));
    status.textContent = `${shown} of ${steps.length}`;
    controls.hidden = shown >= steps.length;
  };
  next.onclick = () => proof.reveal(shown + 1);
  all.onclick = () => proof.reveal(steps.length);
  proof.reveal(1);
}

// A link may lead to a step that is still hidden, or into a fold.
function follow() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  target.parentElement.reveal?.([...target.parentElement.children].indexOf(target) + 1);
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.scrollIntoView({ block: target.matches("li") ? "nearest" : "start" });
}
addEventListener("hashchange", follow);
follow();
