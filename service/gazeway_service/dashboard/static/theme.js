// Light or dark, as chosen or else as the device is.
// It runs before the first paint, so it is no module.

{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const apply = () => {
    dataset.theme = localStorage.getItem("gazeway-theme") ?? (dark.matches ? "dark" : "light");
  };
  addEventListener("switchtheme", () => {
    localStorage.setItem("gazeway-theme", dataset.theme === "dark" ? "light" : "dark");
    apply();
  });
  addEventListener("beforeprint", () => {
    dataset.theme = "light";
  });
  addEventListener("afterprint", apply);
  dark.addEventListener("change", apply);
  apply();
}
