import{a as e}from"./rolldown-runtime-Dd404Og2.js";import{a as t,c as n,i as r,n as i,o as a,r as o,s,t as c}from"./graphiql-BIrF6cRT.js";(function(){let e=document.createElement(`link`).relList;if(e&&e.supports&&e.supports(`modulepreload`))return;for(let e of document.querySelectorAll(`link[rel="modulepreload"]`))t(e);new MutationObserver(e=>{for(let n of e)if(n.type===`childList`)for(let e of n.addedNodes)e.tagName===`LINK`&&e.rel===`modulepreload`&&t(e)}).observe(document,{childList:!0,subtree:!0});function t(e){var t;if(e.ep)return;e.ep=!0;let n=(t={},e.integrity&&(t.integrity=e.integrity),e.referrerPolicy&&(t.referrerPolicy=e.referrerPolicy),t.credentials=e.crossOrigin===`use-credentials`?`include`:e.crossOrigin===`anonymous`?`omit`:`same-origin`,t);fetch(e.href,n)}})();var l=o(),u=`madang:playground`,d=[`board`,`article`,`comment`],f=()=>localStorage.getItem(u)??`{}`,p=(e=f())=>JSON.parse(e);function m(){g({})}function h(e){return addEventListener(`storage`,e),()=>{removeEventListener(`storage`,e)}}function g(e){localStorage.setItem(u,JSON.stringify(e)),dispatchEvent(new Event(`storage`))}function*_(e,t=``){if(typeof e==`object`&&e)for(let[n,r]of Object.entries(e))typeof r==`string`?n===`token`?yield[n,r]:n===`id`&&d.includes(t)&&(yield[`${t}Id`,r]):yield*_(r,n)}var v=new URL(`/graphql`,location.href).href,y=(e,n)=>{let{token:i,...o}=p(),s=n?.documentAST&&r(n.documentAST,e.operationName),l={...e,variables:{...function(e,n){let r=(e?.variableDefinitions??[]).filter(({type:e,defaultValue:n})=>e.kind===t.NON_NULL_TYPE&&!n).map(({variable:e})=>e.name.value);return Object.fromEntries(Object.entries(n).filter(([e])=>r.includes(e)))}(s,o),...e.variables}},u=new Headers(n?.headers);return i&&!u.has(`Authorization`)&&u.set(`Authorization`,`Bearer ${i}`),s?.operation===a.SUBSCRIPTION?function(e,t){let n=t.get(`Authorization`);return c({url:v.replace(/^http/,`ws`),connectionParams:n?{authorization:n}:{},retryAttempts:0}).iterate(e)}(l,u):b(l,u)};async function b(e,t){t.set(`Content-Type`,`application/json`);let n=await(await fetch(v,{method:`POST`,headers:t,body:JSON.stringify(e)})).json();return function(e){g({...p(),...Object.fromEntries(_(e))})}(n.data),n}var x=e(s(),1),S=n(),C=Object.values(Object.assign({"./examples/01-board.graphql":`# Welcome to Madang. Run this with the play button
# or Ctrl-Enter, then take the tabs left to right.
#
# There is nothing to copy between them: the
# playground remembers your token, and the last
# board, article and comment whose id it saw.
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
`,"./examples/02-sign-up.graphql":`# Choose your own password on a site that others
# can reach. If the handle is taken, change it, or
# use the SignIn tab.
#
# From here on the playground sends the token, as
# any client would: Authorization: Bearer TOKEN
mutation SignUp {
  signUp(
    input: {
      handle: "newcomer"
      password: "open the gate"
    }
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
# site, sign in as "admin", with the password that
# the server printed at its first start.
mutation SignIn {
  signIn(handle: "newcomer", password: "open the gate") {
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
`})).map(e=>({query:e})),w=document.getElementById(`root`);if(!w)throw Error(`the page has no #root`);l.createRoot(w).render(S.jsxs(i,{fetcher:y,defaultTabs:C,children:[S.jsx(i.Logo,{children:`Madang`}),S.jsx(i.Footer,{children:S.jsx(function(){let{token:e,...t}=p(x.useSyncExternalStore(h,f)),n=[...e?[`your token`]:[],...Object.keys(t).map(e=>`$${e}`)];return n.length===0?null:S.jsxs(`p`,{className:`remembered`,children:[`Sent unless you give your own: `,n.join(`, `),S.jsx(`button`,{type:`button`,className:`graphiql-button`,onClick:m,children:`Forget`})]})},{})})]}));