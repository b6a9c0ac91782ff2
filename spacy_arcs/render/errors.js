// Filters the figures that error_page.py writes, and scrolls each to its errors.

const figures = [...document.querySelectorAll("figure")];

function revealError(error) {
  const { side, word } = error.dataset;
  revealWord(error.closest("figure").querySelectorAll(`.${side} .word`)[word]);
}

// Measuring a figure lays it out, so each waits until it comes near the window.
const arrivals = new IntersectionObserver(
  (entries) => {
    for (const { target: figure, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      arrivals.unobserve(figure);
      revealError(figure.querySelector(".wanted") ?? figure.querySelector(".errors li"));
    }
  },
  { rootMargin: "400px" },
);

function applyFilter() {
  const ticked = document.querySelectorAll(".confusions :checked");
  const kinds = new Set([...ticked].map((box) => box.value));
  for (const figure of figures) {
    for (const error of figure.querySelectorAll(".errors li")) {
      error.classList.toggle("wanted", kinds.has(error.dataset.kind));
    }
    figure.hidden = kinds.size > 0 && !figure.querySelector(".wanted");
    arrivals.observe(figure);
  }
  const shown = figures.filter((figure) => !figure.hidden);
  const [some, all] = [shown, figures].map(({ length }) => length.toLocaleString("en"));
  document.querySelector(".filter output").value = `Pictures shown: ${some} of ${all}`;
}

if (figures.length) {
  // On `pageshow` the browser has put back the ticks from before a reload.
  for (const event of ["pageshow", "change"]) addEventListener(event, applyFilter);
  document.addEventListener("click", ({ target }) => {
    const button = target.closest(".errors button");
    if (button) revealError(button.closest("li"));
    if (target.matches(".filter button")) {
      for (const box of document.querySelectorAll(".confusions :checked")) box.checked = false;
      applyFilter();
    }
  });
}
