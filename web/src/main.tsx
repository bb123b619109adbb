import './styles/tokens.css';
import './styles/base.css';
import './ui/ui.css';
import { setNonce } from 'get-nonce';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { App } from './app/App';
import { base } from './app/base';

// Libraries that add a style sheet ask get-nonce for the page's permission.
setNonce(document.querySelector<HTMLMetaElement>('meta[name=style-nonce]')?.nonce ?? '');

// Reached past its proxy, the server answers at both paths, and the routes know only one.
if (!`${location.pathname}/`.startsWith(`${base}/`)) history.replaceState(null, '', base + location.pathname + location.search + location.hash);

createRoot(document.getElementById('app') ?? document.body).render(
  <StrictMode>
    <Router base={base}>
      <App />
    </Router>
  </StrictMode>,
);
