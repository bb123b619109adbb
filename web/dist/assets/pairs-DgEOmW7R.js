import{t}from"./wording-BxxyeqZx.js";var e=t.mcp,n=(t,e)=>Object.entries(t??{}).map(([t,n=``])=>t+e+n).join(`
`);function r(t,n,r){let i=new Map;for(let[a,o]of t.split(`
`).entries()){if(!o.trim())continue;let t=o.indexOf(n),s=o.slice(0,Math.max(t,0)).trim();if(!s)throw Error(e.badLine(r,a+1,n));if(i.has(s))throw Error(e.twice(r,s));i.set(s,o.slice(t+1).trim())}return Object.fromEntries(i)}var i=t=>t.split(`
`).map(t=>t.trim()).filter(Boolean);export{r as n,i as r,n as t};