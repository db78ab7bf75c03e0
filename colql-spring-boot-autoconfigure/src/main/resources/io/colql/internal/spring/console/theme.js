// Follows the system's light or dark theme, until the visitor chooses one.

const THEME_KEY = 'colql.theme';

function applyTheme(theme) {
  document.documentElement.dataset.theme = theme;
  setText(byId('theme'), theme === 'dark' ? 'Light theme' : 'Dark theme');
}

/** Storage can be turned off, and the choice then lasts as long as the page. */
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const followTheme = () => applyTheme(stored(storage => storage.getItem(THEME_KEY)) ?? (systemDark.matches ? 'dark' : 'light'));
systemDark.addEventListener('change', followTheme);

byId('theme').addEventListener('click', () => {
  const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  applyTheme(theme);
  stored(storage => storage.setItem(THEME_KEY, theme));
});

followTheme();
