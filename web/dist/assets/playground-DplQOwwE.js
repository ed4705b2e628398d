import{a as e}from"./rolldown-runtime-Dd404Og2.js";import{A as t,O as n,h as r,j as i,k as a,n as o,r as s,t as c}from"./graphiql-Cyztd8XJ.js";(function(){let e=document.createElement(`link`).relList;if(e&&e.supports&&e.supports(`modulepreload`))return;for(let e of document.querySelectorAll(`link[rel="modulepreload"]`))t(e);new MutationObserver(e=>{for(let n of e)if(n.type===`childList`)for(let e of n.addedNodes)e.tagName===`LINK`&&e.rel===`modulepreload`&&t(e)}).observe(document,{childList:!0,subtree:!0});function t(e){var t;if(e.ep)return;e.ep=!0;let n=(t={},e.integrity&&(t.integrity=e.integrity),e.referrerPolicy&&(t.referrerPolicy=e.referrerPolicy),t.credentials=e.crossOrigin===`use-credentials`?`include`:e.crossOrigin===`anonymous`?`omit`:`same-origin`,t);fetch(e.href,n)}})();var l=s(),u=`madang:playground`,d=[`board`,`article`,`comment`],f;function p(){try{return f??localStorage.getItem(u)??`{}`}catch{return`{}`}}var m=(e=p())=>JSON.parse(e);function h(){let{handle:e,password:t}=m();_({handle:e,password:t})}function g(e){return addEventListener(`storage`,e),()=>{removeEventListener(`storage`,e)}}function _(e){try{localStorage.setItem(u,JSON.stringify(e)),f=void 0}catch{f=JSON.stringify(e)}dispatchEvent(new Event(`storage`))}function*v(e,t=``){if(typeof e==`object`&&e)for(let[n,r]of Object.entries(e))typeof r==`string`?n===`token`?yield[n,r]:n===`id`&&d.includes(t)&&(yield[`${t}Id`,r]):yield*v(r,n)}var y=new URL(`/graphql`,location.href).href,b=(e,t)=>{let{token:i,...o}=m(),s=t?.documentAST&&r(t.documentAST,e.operationName),c={...e,variables:{...function(e,t){let r=(e?.variableDefinitions??[]).filter(({type:e,defaultValue:t})=>e.kind===n.NON_NULL_TYPE&&!t).map(({variable:e})=>e.name.value);return Object.fromEntries(Object.entries(t).filter(([e])=>r.includes(e)))}(s,o),...e.variables}},l=s?.selectionSet.selections.some(e=>e.kind===n.FIELD&&e.name.value===`signOut`),u=new Headers(t?.headers);return i&&!u.has(`Authorization`)&&u.set(`Authorization`,`Bearer ${i}`),s?.operation===a.SUBSCRIPTION?S(c,u):x(c,u).then(e=>((e.extensions?.sessionEnded===!0||l&&!e.errors)&&u.get(`Authorization`)===`Bearer ${m().token??``}`&&_({...m(),token:void 0}),function(e){_({...m(),...Object.fromEntries(v(e))})}(e.data),e))};async function x(e,t){return t.set(`Content-Type`,`application/json`),await(await fetch(y,{method:`POST`,headers:t,credentials:`omit`,body:JSON.stringify(e)})).json()}function S({operationName:e,...t},n){return c({url:y,headers:Object.fromEntries(n),credentials:`omit`,retryAttempts:0}).iterate({...t,operationName:e??void 0})}var C=e(t(),1),w=i(),T=Object.values(Object.assign({"./examples/01-board.graphql":`# Welcome to Madang. Run this with the play button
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
`})).map(e=>({query:e}));{let e=e=>Array.from(crypto.getRandomValues(new Uint32Array(e)),e=>e.toString(36)).join(``);m().handle||_({...m(),handle:`visitor_${e(1)}`,password:e(4)})}try{E()}catch{}function E(){let e=e=>{let t=e.includes(`password: "open the gate"`)&&/mutation Sign(Up|In)/.exec(e)?.[0];return(t?T.find(e=>e.query.includes(t))?.query:void 0)??e},[t,n]=[localStorage.getItem(`graphiql:query`),localStorage.getItem(`graphiql:tabState`)];t&&localStorage.setItem(`graphiql:query`,e(t)),n&&localStorage.setItem(`graphiql:tabState`,JSON.stringify(JSON.parse(n),(t,n)=>t===`query`&&typeof n==`string`?e(n):n))}var D=document.getElementById(`root`);if(!D)throw Error(`the page has no #root`);l.createRoot(D).render(w.jsxs(o,{fetcher:b,defaultTabs:T,children:[w.jsx(o.Logo,{children:`Madang`}),w.jsx(o.Footer,{children:w.jsx(function(){let{token:e,...t}=m(C.useSyncExternalStore(g,p)),n=[...e?[`your token`]:[],...Object.keys(t).map(e=>`$${e}`)];return w.jsxs(`p`,{className:`remembered`,children:[e?`Signed in, apart from the site.`:`Not signed in, whoever you are on the site.`,` Sent unless you give your own: `,n.join(`, `),w.jsx(`button`,{type:`button`,className:`graphiql-button`,onClick:h,children:`Forget`})]})},{})})]}));