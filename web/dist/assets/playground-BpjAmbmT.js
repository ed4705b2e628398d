import{a as e}from"./rolldown-runtime-Dd404Og2.js";import{A as t,M as n,O as r,h as i,j as a,k as o,n as s,r as c,t as l}from"./graphiql-BfpF1Jiu.js";(function(){let e=document.createElement(`link`).relList;if(e&&e.supports&&e.supports(`modulepreload`))return;for(let e of document.querySelectorAll(`link[rel="modulepreload"]`))t(e);new MutationObserver(e=>{for(let n of e)if(n.type===`childList`)for(let e of n.addedNodes)e.tagName===`LINK`&&e.rel===`modulepreload`&&t(e)}).observe(document,{childList:!0,subtree:!0});function t(e){var t;if(e.ep)return;e.ep=!0;let n=(t={},e.integrity&&(t.integrity=e.integrity),e.referrerPolicy&&(t.referrerPolicy=e.referrerPolicy),t.credentials=e.crossOrigin===`use-credentials`?`include`:e.crossOrigin===`anonymous`?`omit`:`same-origin`,t);fetch(e.href,n)}})();var u=c(),d=`madang:playground`,f=[`board`,`article`,`comment`],p;function m(){try{return p??localStorage.getItem(d)??`{}`}catch{return`{}`}}var h=(e=m())=>JSON.parse(e);function g(){let{handle:e,password:t}=h();v({handle:e,password:t})}function _(e){return addEventListener(`storage`,e),()=>{removeEventListener(`storage`,e)}}function v(e){try{localStorage.setItem(d,JSON.stringify(e)),p=void 0}catch{p=JSON.stringify(e)}dispatchEvent(new Event(`storage`))}function*y(e,t=``){if(typeof e==`object`&&e)for(let[n,r]of Object.entries(e))typeof r==`string`?n===`token`?yield[n,r]:n===`id`&&f.includes(t)&&(yield[`${t}Id`,r]):yield*y(r,n)}var b=new URL(`/graphql`,location.href).href,x=(e,n)=>{let{token:r,...i}=h(),a=S(e),s={...e,operationName:a?.name?.value,variables:{...function(e,t){let n=(e?.variableDefinitions??[]).filter(({type:e,defaultValue:t})=>e.kind===o.NON_NULL_TYPE&&!t).map(({variable:e})=>e.name.value);return Object.fromEntries(Object.entries(t).filter(([e])=>n.includes(e)))}(a,i),...e.variables}},c=a?.selectionSet.selections.some(e=>e.kind===o.FIELD&&e.name.value===`signOut`),l=new Headers(n?.headers);return r&&!l.has(`Authorization`)&&l.set(`Authorization`,`Bearer ${r}`),a?.operation===t.SUBSCRIPTION?w(s,l):C(s,l).then(e=>((e.extensions?.sessionEnded===!0||c&&!e.errors)&&l.get(`Authorization`)===`Bearer ${h().token??``}`&&v({...h(),token:void 0}),function(e){v({...h(),...Object.fromEntries(y(e))})}(e.data),e))};function S({query:e,operationName:t}){try{let n=r(e);return i(n)??i(n,t)}catch{}}async function C(e,t){return t.set(`Content-Type`,`application/json`),await(await fetch(b,{method:`POST`,headers:t,credentials:`omit`,body:JSON.stringify(e)})).json()}function w({operationName:e,...t},n){return l({url:b,headers:Object.fromEntries(n),credentials:`omit`,retryAttempts:0}).iterate({...t,operationName:e??void 0})}var T=e(a(),1),E=n(),D=Object.values(Object.assign({"./examples/01-board.graphql":`# Welcome to Madang. Run this with the play button
# or Ctrl-Enter, then take the tabs left to right.
#
# There is nothing to copy between them: the
# playground remembers your token, and the last
# board, article and comment whose id it saw.
# It never uses your sign-in on the site itself.
query Board {
  site {
    name
  }
  board(slug: "general") {
    id
    name
    articleCount
    articles(first: 10) {
      nodes {
        id
        title
        excerpt
        likeCount
        commentCount
        author {
          handle
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
`,"./examples/02-sign-up.graphql":`# $handle and $password are made up for this
# browser, and only it knows them. To choose your
# own, put them under Variables. If this browser
# has signed up before, use the SignIn tab.
#
# From here on the playground sends the token, as
# any client would: Authorization: Bearer TOKEN
mutation SignUp($handle: String!, $password: String!) {
  signUp(
    input: { handle: $handle, password: $password }
  ) {
    token
    user {
      handle
      role
    }
  }
}
`,"./examples/03-post.graphql":`# Run Board and SignUp first: they give $boardId
# and the token.
mutation Post($boardId: ID!) {
  createArticle(
    input: {
      boardId: $boardId
      title: "Hello, yard"
      body: "My **first** article."
    }
  ) {
    article {
      id
      title
      bodyHtml
      author {
        handle
      }
    }
  }
}
`,"./examples/04-comment.graphql":`# Run Post first: it gives $articleId. For another
# article, put {"articleId": "..."} under Variables.
mutation Comment($articleId: ID!) {
  createComment(
    input: { articleId: $articleId, body: "Welcome!" }
  ) {
    comment {
      id
      body
      depth
    }
  }
}
`,"./examples/05-reply.graphql":`# Run Comment first: it gives $commentId. Each
# further run replies to the reply before it.
mutation Reply($articleId: ID!, $commentId: ID!) {
  createComment(
    input: {
      articleId: $articleId
      parentId: $commentId
      body: "Glad to be here."
    }
  ) {
    comment {
      id
      parentId
      depth
    }
  }
}
`,"./examples/06-like.graphql":`# Run Post first: it gives $articleId.
# Liking twice counts once.
mutation Like($articleId: ID!) {
  likeArticle(articleId: $articleId) {
    article {
      likeCount
      viewerHasLiked
    }
  }
}
`,"./examples/07-thread.graphql":`# Run Post first: it gives $articleId.
# Four subgraphs answer this one query.
query Thread($articleId: ID!) {
  article(id: $articleId) {
    title
    bodyHtml
    likeCount
    viewerHasLiked
    commentCount
    comments(first: 30) {
      nodes {
        depth
        body
        author {
          handle
        }
      }
    }
  }
}
`,"./examples/08-live.graphql":`# Run Post first: it gives $articleId.
#
# Leaving this tab ends the subscription. To see
# the counts move, run Comment in a second window.
subscription Live($articleId: ID!) {
  articleCounts(articleIds: [$articleId]) {
    likeCount
    commentCount
    viewCount
  }
}
`,"./examples/09-sign-in.graphql":`# Signs in as the user that SignUp made. To run the
# site, put "admin" under Variables, with the
# password that the server printed at its first start.
mutation SignIn($handle: String!, $password: String!) {
  signIn(handle: $handle, password: $password) {
    token
    user {
      handle
      role
    }
  }
}
`,"./examples/10-hot.graphql":`# An article is listed once it has a like, a comment
# or a view.
query Hot {
  hotArticles {
    nodes {
      score
      article {
        title
        likeCount
        commentCount
        viewCount
      }
    }
  }
}
`,"./examples/11-home.graphql":`# Run SignUp or SignIn first. It lists your own
# articles, and those of the users that you follow.
query Home {
  homeTimeline(first: 10) {
    nodes {
      excerpt
      author {
        handle
        followerCount
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
`})).map(e=>({query:e}));{let e=e=>Array.from(crypto.getRandomValues(new Uint32Array(e)),e=>e.toString(36)).join(``);h().handle||v({...h(),handle:`visitor_${e(1)}`,password:e(4)})}var O;try{k()}catch(e){if(e instanceof DOMException&&e.name===`SecurityError`){let e=()=>void 0;O={getItem:()=>null,setItem:e,removeItem:e,clear:e,length:0}}}function k(){let e=e=>{let t=e.includes(`password: "open the gate"`)&&/mutation Sign(Up|In)/.exec(e)?.[0];return(t?D.find(e=>e.query.includes(t))?.query:void 0)??e},[t,n]=[localStorage.getItem(`graphiql:query`),localStorage.getItem(`graphiql:tabState`)];t&&localStorage.setItem(`graphiql:query`,e(t)),n&&localStorage.setItem(`graphiql:tabState`,JSON.stringify(JSON.parse(n),(t,n)=>t===`query`&&typeof n==`string`?e(n):n))}var A=document.getElementById(`root`);if(!A)throw Error(`the page has no #root`);u.createRoot(A).render(E.jsxs(s,{fetcher:x,defaultTabs:D,storage:O,children:[E.jsx(s.Logo,{children:`Madang`}),E.jsx(s.Footer,{children:E.jsx(function(){let{token:e,...t}=h(T.useSyncExternalStore(_,m)),n=[...e?[`your token`]:[],...Object.keys(t).map(e=>`$${e}`)];return E.jsxs(`p`,{className:`remembered`,children:[e?`Signed in, apart from the site.`:`Not signed in, whoever you are on the site.`,` Sent unless you give your own: `,n.join(`, `),E.jsx(`button`,{type:`button`,className:`graphiql-button`,onClick:g,children:`Forget`})]})},{})})]}));